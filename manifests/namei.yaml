commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [permissions along a path]
