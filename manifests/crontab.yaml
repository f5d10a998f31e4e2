commands:
  "":
    # With no option it replaces the user's whole table by its input.
    effects: [destructive]
    guesses: false
    phrases: [scheduled jobs, cron jobs]
    positionals: { file: "?" }
    declares: { "-l, -r, -e, -i": 0, -u: 1 }
    arguments:
      -e: { runs_program: true }
