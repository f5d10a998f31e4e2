commands:
  "":
    effects: [writes]
    guesses: false
    phrases: [change owner]
    positionals: { owner: 1, file: "+" }
    arguments:
      owner: { absent_with: [--reference] }
      file: { kind: path, role: input, fate: changed }
      --recursive: { effects: [destructive] }
