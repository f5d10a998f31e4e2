commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [printable strings, readable text]
    positionals: { file: "*" }
    declares: { -NUM: 0 }
    arguments:
      file: { kind: file, role: input }
