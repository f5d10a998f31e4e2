commands:
  "":
    effects: [reads]
    guesses: false
    declares: { -NUM: 0 }
    phrases: [paginate, print in columns]
    arguments:
      file: { kind: file, role: input }
