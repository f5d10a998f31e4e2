commands:
  "":
    effects: [reads]
    answers: [1]
    guesses: false
    phrases: [process id, find process]
    positionals: { pattern: "?" }
