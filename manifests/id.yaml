commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [user id, group id]
