commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [system limit, page size]
    positionals: { variable: "?", path: "?" }
    declares: { -a: 0 }
  "*": { effects: [reads] }
