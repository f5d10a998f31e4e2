commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [distribution, os release]
    positionals: {}
