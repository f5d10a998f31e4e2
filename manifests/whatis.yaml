commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [one-line description]
