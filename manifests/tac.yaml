commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [reverse lines, last line first]
    arguments:
      file: { kind: file, role: input }
