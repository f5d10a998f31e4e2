commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [low priority]
    positionals: { command: "*" }
    declares: { -NUM: 0 }
    arguments:
      command: { holds: command, trailing: true }
