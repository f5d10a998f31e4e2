commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [kernel messages]
    positionals: {}
    arguments:
      --clear, --read-clear: { effects: [destructive] }
      --console-off, --console-on, --console-level: { effects: [unknown] }
