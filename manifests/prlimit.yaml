commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [resource limits]
    positionals: {}
    arguments:
      # With a value, a limit is set on that process.
      --pid: { effects: [unknown] }
