commands:
  "":
    effects: [destructive]
    guesses: false
    positionals: { file: 1 }
    arguments:
      file: { kind: file, role: input, fate: deleted }
