commands:
  "":
    effects: [reads]
    guesses: false
    declares: { -NUM: 0 }
    phrases: [first lines, first bytes, top lines, beginning, start file]
    arguments:
      file: { kind: file, role: input }
      --lines: { cues: [_ lines, _ rows, first _, top _] }
      --bytes: { cues: [_ bytes, _ characters] }
    examples:
      - { request: show the first line of notes.txt, command: head -n 1 notes.txt }
