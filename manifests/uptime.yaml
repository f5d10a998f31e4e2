commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [uptime, load average]
    positionals: {}
