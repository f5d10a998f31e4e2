commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [time limit, stop after]
    positionals: { duration: 1, command: "+" }
    arguments:
      command: { holds: command, trailing: true }
