commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [decompress gz, uncompress]
    positionals: { file: "*" }
    declares: { -NUM: 0 }
    cases:
      - { with: [file], effects: [writes] }
    arguments:
      file: { kind: path, role: input }
      --force: { effects: [destructive] }
