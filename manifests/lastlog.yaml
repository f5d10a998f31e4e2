commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [last logins]
    positionals: {}
    arguments:
      --clear, --set: { effects: [destructive] }
