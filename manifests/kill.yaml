commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [kill process, stop process, send signal]
    positionals: { pid: "*" }
    declares: { "-NUM, -SIGNAL": 0, -l --list: "?", -s: 1 }
    cases:
      # `-1` is a signal, or every process.
      - { with: [pid, -NUM, -SIGNAL, -s], effects: [destructive] }
