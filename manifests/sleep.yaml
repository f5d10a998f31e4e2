commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [wait, pause]
