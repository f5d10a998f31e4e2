commands:
  "":
    effects: [writes, destructive]
    destroys_by_replacing: true
    guesses: false
    phrases: [empty file, set file size]
    arguments:
      file: { kind: file, role: output }
      --reference: { kind: file, role: input }
