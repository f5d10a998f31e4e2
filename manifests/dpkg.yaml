commands:
  "":
    # A package's scripts can do anything. dpkg-query only reads.
    effects: [unknown]
    guesses: false
    phrases: [installed packages, package of file]
    positionals: { package: "*" }
    arguments:
      --remove, --purge, --clear-selections, --clear-avail: { effects: [destructive] }
      --pre-invoke, --post-invoke, --status-logger: { runs_program: true }
      --log: { kind: file, role: output }
