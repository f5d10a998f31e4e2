commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [spaces to tabs]
    arguments:
      file: { kind: file, role: input }
