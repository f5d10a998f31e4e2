commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [wrap lines, break long lines]
    declares: { -NUM: 0 }
    arguments:
      file: { kind: file, role: input }
