commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [folder part of path]
