commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [save and print]
    arguments:
      file: { kind: file, role: output }
