commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [processor details, cpu model]
    positionals: {}
