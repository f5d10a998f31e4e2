commands:
  "":
    effects: [reads]
    guesses: false
    positionals: { file: "*" }
    declares: { -NUM: 0 }
    cases:
      - { with: [file], effects: [writes] }
    phrases: [compress, decompress, gzip, gunzip, uncompress, unzip]
    arguments:
      file: { kind: path, role: input }
      --decompress: { cues: [decompress, uncompress, gunzip, unzip, unpack, extract] }
      --keep: { cues: [keep, no delete, no remove] }
      --best: { cues: [best, maximum, smallest, strongest] }
      --fast: { cues: [fast, fastest, quickly] }
      --test: { cues: [test, verify, integrity] }
      --force: { effects: [destructive] }
