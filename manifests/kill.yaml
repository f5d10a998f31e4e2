commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [kill process, stop process, send signal]
    positionals: { pid: "*" }
    declares: { "-NUM, -SIGNAL": 0, -l --list: "?", -s: 1 }
    cases:
      - { without: [-l, -L, --help, --version], effects: [destructive] }
