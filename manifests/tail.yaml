commands:
  "":
    effects: [reads]
    guesses: false
    declares: { -NUM: 0 }
    phrases: [last lines, last bytes, end file, bottom, follow, watch log]
    arguments:
      file: { kind: file, role: input }
      --lines: { cues: [_ lines, _ rows, last _] }
      --bytes: { cues: [_ bytes, _ characters] }
      --follow: { cues: [follow, watch, live, grows, keep printing, monitor] }
    examples:
      - { request: show the last line of notes.txt, command: tail -n 1 notes.txt }
      - { request: skip the header line of table.csv, command: tail -n +2 table.csv }
