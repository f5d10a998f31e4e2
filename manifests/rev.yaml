commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [reverse characters, mirror lines]
    arguments:
      file: { kind: file, role: input }
