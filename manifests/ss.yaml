commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [open ports, listening ports, sockets, connections]
    positionals: { filter: "*" }
    arguments:
      --kill: { effects: [destructive] }
      --diag: { kind: file, role: output }
