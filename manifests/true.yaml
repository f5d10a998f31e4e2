also: ["false"]
commands:
  "":
    effects: [reads]
    guesses: false
    positionals: {}
