commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [my groups, groups of user]
