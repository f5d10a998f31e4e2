commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [file type, kind of file]
    arguments:
      file: { kind: path, role: input }
      --compile: { effects: [writes] }
