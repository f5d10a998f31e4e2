commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [installed packages, package of file]
    positionals: { package: "*" }
    cases:
      # It takes one action at a time.
      - without: [--list, --listfiles, --status, --search, --print-avail, --get-selections, --verify, --audit, --contents, --info, --print-architecture, --print-foreign-architectures, --compare-versions, --version, --help]
        effects: [unknown]
    arguments:
      --remove, --purge, --clear-selections, --clear-avail: { effects: [destructive] }
      --pre-invoke, --post-invoke, --status-logger: { runs_program: true }
      --log: { kind: file, role: output }
