commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [common lines, lines in both]
    positionals: { file1: 1, file2: 1 }
    arguments:
      file1, file2: { kind: file, role: input }
