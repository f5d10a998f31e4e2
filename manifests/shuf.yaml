commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [shuffle, random lines, pick random]
    arguments:
      file: { kind: file }
      --output: { kind: file, role: output }
