commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [host identifier]
    positionals: {}
