also: [fgrep]
commands:
  "":
    effects: [reads]
    answers: [1]
    guesses: false
    positionals: { patterns: 1, file: "*" }
    declares: { -NUM: 0 }
    arguments:
      patterns: { absent_with: [-e, -f] }
      file: { kind: path, role: input }
