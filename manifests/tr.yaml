commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [translate characters, upper case, lower case, delete characters]
    positionals: { string1: 1, string2: "?" }
