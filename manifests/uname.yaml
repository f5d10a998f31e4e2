commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [kernel version, operating system]
    positionals: {}
