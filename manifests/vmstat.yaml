commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [memory statistics]
