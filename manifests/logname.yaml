commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [login name]
    positionals: {}
