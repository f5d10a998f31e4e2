commands:
  "":
    effects: [writes]
    guesses: false
    phrases: [keep running after logout]
    # It appends to nohup.out.
    positionals: { command: "+" }
    arguments:
      command: { holds: command, trailing: true }
