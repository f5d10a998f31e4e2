commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [tabs to spaces]
    arguments:
      file: { kind: file, role: input }
