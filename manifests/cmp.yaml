commands:
  "":
    effects: [reads]
    answers: [1]
    guesses: false
    phrases: [compare bytes, identical files]
    arguments:
      file1, file2: { kind: file, role: input }
