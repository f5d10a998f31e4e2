commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [number of cores, cpu count]
    positionals: {}
