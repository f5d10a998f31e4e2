also: [ncal]
commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [calendar]
    positionals: { date: [0, 3] }
    declares: { "-3, -y, -j": 0 }
