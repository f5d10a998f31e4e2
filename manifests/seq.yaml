commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [sequence of numbers, count up]
    positionals: { number: [1, 3] }
    dashed_operands: ["-[0-9.]*"]
