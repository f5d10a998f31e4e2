commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [list zip contents]
    positionals: { file: 1, member: "*" }
    arguments:
      file: { kind: file }
