commands:
  "":
    effects: [destructive]
    guesses: false
    phrases: [kill by name]
    positionals: { name: "*" }
    declares: { "-NUM, -SIGNAL": 0 }
