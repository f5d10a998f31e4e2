commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [kernel modules]
    positionals: {}
