commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [base64, encode, decode]
    arguments:
      file: { kind: file, role: input }
