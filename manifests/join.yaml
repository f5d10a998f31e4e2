commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [join on field, match rows]
    positionals: { file1: 1, file2: 1 }
    arguments:
      file1, file2: { kind: file, role: input }
