commands:
  "":
    effects: [writes, network]
    guesses: false
    phrases: [copy over ssh]
    positionals: { source: "+", target: 1 }
    uploads:
      - { to_address: [target] }
    arguments:
      target: { kind: path, role: output }
      -S, -o, -F, -D: { runs_program: true }
