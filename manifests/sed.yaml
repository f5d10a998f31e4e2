commands:
  "":
    effects: [unknown]
    phrases: [replace, substitute, find replace, delete lines, edit stream]
    arguments:
      # A script can write files with `w` and run commands with `e`.
      script-only-if-no-other-script, --expression: { runs_program: true, kind: regex, shapes: ["s/*", "/*/*"] }
      --file: { kind: file, role: input, runs_program: true }
      input-file: { kind: file, role: input }
      --in-place: { effects: [writes, destructive], cues: [in place] }
      --regexp-extended: { cues: [extended] }
    examples:
      - { request: remove blank lines from notes.txt, command: "sed '/^$/d' notes.txt" }
      - { request: delete empty lines in notes.txt, command: "sed '/^$/d' notes.txt" }
      - { request: strip trailing whitespace from notes.txt, command: "sed 's/[[:space:]]*$//' notes.txt" }
