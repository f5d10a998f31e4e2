commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [print file, show file, show contents, display, concatenate, join files]
    arguments:
      file: { kind: file, role: input }
      --number: { cues: [line numbers, number lines, numbered] }
      --number-nonblank: { cues: [nonblank, nonempty] }
      --show-all: { cues: [invisible characters, hidden characters] }
      --show-ends: { cues: [line ends, line endings] }
      --squeeze-blank: { cues: [squeeze, collapse blank] }
