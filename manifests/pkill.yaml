commands:
  "":
    effects: [destructive]
    guesses: false
    phrases: [kill by name, stop process]
    positionals: { pattern: "?" }
    declares: { "-NUM, -SIGNAL": 0 }
