commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [align columns, show as table]
    arguments:
      file: { kind: file, role: input }
