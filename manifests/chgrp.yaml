commands:
  "":
    effects: [writes]
    guesses: false
    phrases: [change group]
    positionals: { group: 1, file: "+" }
    arguments:
      group: { absent_with: [--reference] }
      file: { kind: path, role: input, fate: changed }
      --recursive: { effects: [destructive] }
