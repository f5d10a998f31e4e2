commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [process id, find process]
    positionals: { pattern: "?" }
