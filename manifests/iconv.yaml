commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [convert encoding, character set]
    arguments:
      file: { kind: file, role: input }
      --output: { kind: file, role: output }
