commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [unbuffered]
    positionals: { command: "+" }
    arguments:
      command: { holds: command, trailing: true }
