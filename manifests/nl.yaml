commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [number lines]
    arguments:
      file: { kind: file, role: input }
