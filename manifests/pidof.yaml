commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [process id]
    positionals: { program: "+" }
