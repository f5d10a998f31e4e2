commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [busiest processes, cpu usage]
    positionals: {}
