commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [locate program, manual path]
