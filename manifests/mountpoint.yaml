commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [is a mount point]
