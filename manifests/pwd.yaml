commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [current folder, working directory, where am i]
    positionals: {}
