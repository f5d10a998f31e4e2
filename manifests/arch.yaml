commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [architecture]
    positionals: {}
