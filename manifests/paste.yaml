commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [merge lines, side by side]
    arguments:
      file: { kind: file, role: input }
