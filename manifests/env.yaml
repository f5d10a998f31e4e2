commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [environment variables]
    positionals: { command: "*" }
    arguments:
      command: { holds: command_with_variables, trailing: true }
      # The command is then not the one that the words show, or runs elsewhere.
      --split-string, --chdir: { runs_program: true }
