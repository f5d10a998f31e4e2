commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [environment variable]
