commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [compare bytes, identical files]
    arguments:
      file1, file2: { kind: file, role: input }
