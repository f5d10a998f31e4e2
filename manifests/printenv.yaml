commands:
  "":
    effects: [reads]
    answers: [1]
    guesses: false
    phrases: [environment variable]
