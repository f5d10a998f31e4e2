commands:
  "":
    effects: [writes]
    guesses: false
    phrases: [named pipe]
    arguments:
      name: { kind: file, fate: created }
