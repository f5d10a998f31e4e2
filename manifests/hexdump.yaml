commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [hex dump, dump bytes]
    positionals: { file: "*" }
    arguments:
      file: { kind: file, role: input }
