commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [copy blocks, disk image]
    # It writes over whatever `of=` names, in place.
    positionals: { operand: "*" }
    cases:
      - { matching: { operand: ["of=*"] }, effects: [writes, destructive] }
    arguments:
      operand: { prefixes: { if=: input, of=: output } }
