commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [scheduled jobs, cron jobs]
    positionals: { file: "?" }
    declares: { "-l, -r, -e, -i": 0, -u: 1 }
    cases:
      # Anything but a listing replaces the user's whole table.
      - { without: [-l], effects: [destructive] }
    arguments:
      file, -r: { effects: [destructive] }
      -e: { runs_program: true }
