commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [topological sort]
