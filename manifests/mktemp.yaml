commands:
  "":
    effects: [writes]
    guesses: false
    phrases: [temporary file, temporary folder]
