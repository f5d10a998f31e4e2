commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [print formatted]
    positionals: { format: 1, argument: "*" }
    arguments:
      format: { trailing: true }
