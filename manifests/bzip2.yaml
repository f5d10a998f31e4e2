also: [bunzip2]
commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [compress bz2, decompress bz2]
    positionals: { file: "*" }
    declares: { -NUM: 0 }
    cases:
      - { with: [file], effects: [writes] }
    arguments:
      file: { kind: path, role: input }
      --force: { effects: [destructive] }
