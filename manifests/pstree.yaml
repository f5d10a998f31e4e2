commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [process tree]
    positionals: { process: "?" }
