commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [absolute path, full path]
    arguments:
      file: { kind: path }
