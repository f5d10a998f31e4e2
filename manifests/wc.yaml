commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [count, count lines, count words, how many lines, how many words]
    arguments:
      file: { kind: file, role: input }
      --lines: { cues: [lines, rows] }
      --words: { cues: [words] }
      --chars: { cues: [characters, chars] }
      --bytes: { cues: [bytes] }
      --max-line-length: { cues: [longest line, widest line] }
