commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [terminal name]
    positionals: {}
