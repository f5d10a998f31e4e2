commands:
  "":
    effects: [reads]
    phrases: [sort, order, alphabetize, arrange]
    arguments:
      file: { kind: file, role: input }
      --output: { kind: file, role: output, effects: [writes], cues: [save, write to _, into _, output _] }
      --compress-program: { runs_program: true }
      --check: { nargs: 0 }
      --reverse: { cues: [reverse, descending, largest first, highest first, backwards] }
      --numeric-sort: { cues: [numeric, numerically, by number, as numbers] }
      --human-numeric-sort: { cues: [human readable, sizes] }
      --unique: { cues: [unique, no duplicates, remove duplicates, drop duplicates, deduplicate] }
      --ignore-case: { cues: [ignore case, case insensitive] }
      --random-sort: { cues: [random, randomly, shuffle] }
      --key: { cues: [column _, field _, key _, _ column, _ field] }
      --field-separator: { cues: [separator _, delimiter _], values: { ",": [comma], ":": [colon], ";": [semicolon] } }
