commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [user name, who am i]
    positionals: {}
