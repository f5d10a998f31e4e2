also: [bzcat, xzcat]
commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [print compressed file]
    positionals: { file: "*" }
    arguments:
      file: { kind: file, role: input }
