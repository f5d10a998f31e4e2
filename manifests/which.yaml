commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [where is program, path of command]
