commands:
  "":
    effects: [reads]
    answers: [1]
    guesses: false
    phrases: [process id]
    positionals: { program: "+" }
