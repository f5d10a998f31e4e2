commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [file details, modification time, file size]
    arguments:
      file: { kind: path, role: input }
