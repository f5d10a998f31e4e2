commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [how long command takes]
    positionals: { command: "+" }
    arguments:
      command: { holds: command, trailing: true }
      --output: { kind: file, role: output }
