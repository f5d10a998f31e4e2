commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [reflow, refill paragraphs]
    declares: { -NUM: 0 }
    arguments:
      file: { kind: file, role: input }
