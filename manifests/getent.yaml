commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [look up user, look up group]
