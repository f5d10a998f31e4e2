also: [unxz]
commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [compress xz, decompress xz]
    positionals: { file: "*" }
    declares: { -NUM: 0 }
    cases:
      - { with: [file, --files, --files0], effects: [writes] }
    arguments:
      file: { kind: path, role: input }
      --force: { effects: [destructive] }
