commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [evaluate expression]
    positionals: { expression: "+" }
    dashed_operands: ["-[0-9]*"]
    arguments:
      expression: { trailing: true }
