commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [human readable number, convert units]
