commands:
  "":
    effects: [unknown]
    runs_program: true
    phrases: [run each, each line, as arguments]
    arguments:
      --arg-file: { kind: file, role: input }
      --null: { cues: ["null", nul, zero terminated] }
      --max-args: { kind: int, cues: [_ arguments, _ at a time] }
      --max-procs: { kind: int, cues: [parallel, _ processes, _ jobs] }
      --no-run-if-empty: { cues: [if empty] }
