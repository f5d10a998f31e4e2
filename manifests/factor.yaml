commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [prime factors]
