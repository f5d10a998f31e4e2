commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [calculate, calculator]
    arguments:
      file: { kind: file, role: input }
