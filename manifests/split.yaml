commands:
  "":
    effects: [writes]
    phrases: [split, break up, chunks, pieces, divide]
    arguments:
      file: { kind: file, role: input }
      prefix: { kind: name, cues: [prefix _, named _] }
      --lines: { kind: int, cues: [_ lines, _ rows] }
      --bytes: { kind: bytes, cues: [_ bytes, size _] }
      --number: { kind: int, cues: [_ parts, _ pieces, _ chunks, _ files, _ equal] }
      -d: { cues: [numbered, numeric suffixes] }
      --verbose: { cues: [verbose] }
      --filter: { runs_program: true }
