commands:
  "":
    effects: [destructive]
    guesses: false
    phrases: [destroy file, wipe, securely delete]
    arguments:
      file: { kind: file, role: input, fate: deleted }
