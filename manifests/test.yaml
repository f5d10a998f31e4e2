commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [check condition]
    positionals: { expression: "*" }
    dashed_operands: ["-?", "-??"]
