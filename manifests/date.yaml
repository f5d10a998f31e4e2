commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [date, time, today]
    positionals: { format: "?" }
    cases:
      # Any other word sets the clock.
      - { not_matching: { format: ["+*"] }, effects: [unknown] }
    arguments:
      --set: { effects: [unknown] }
      --reference: { kind: path, role: input }
