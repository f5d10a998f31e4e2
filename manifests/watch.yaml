commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [repeat command, every few seconds]
    positionals: { command: "+" }
    arguments:
      command: { holds: command_for_shell, trailing: true }
