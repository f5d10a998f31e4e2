commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [print text, say]
    positionals: { string: "*" }
    declares: { "-n, -e, -E": 0 }
    dashed_operands: ["-*"]
    arguments:
      string: { trailing: true }
