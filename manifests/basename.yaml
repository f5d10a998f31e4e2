commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [file name without folder]
