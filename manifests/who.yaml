commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [who is logged in, last boot]
    positionals: { words: [0, 2] }
