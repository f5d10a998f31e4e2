commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [memory usage, free memory, ram, swap]
    positionals: {}
