commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [who is logged in]
