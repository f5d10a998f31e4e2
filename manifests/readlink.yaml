commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [link target, where link points]
    arguments:
      file: { kind: path, role: input }
