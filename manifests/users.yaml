commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [logged in users]
