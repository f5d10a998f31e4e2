commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [octal dump, dump bytes]
    arguments:
      file: { kind: file, role: input }
