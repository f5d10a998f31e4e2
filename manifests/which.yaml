commands:
  "":
    effects: [reads]
    answers: [1]
    guesses: false
    phrases: [where is program, path of command]
