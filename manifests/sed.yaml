commands:
  "":
    effects: [reads]
    guesses: false
    positionals: { script: 1, input-file: "*" }
    phrases: [replace, substitute, find replace, delete lines, edit stream]
    arguments:
      script, --expression: { holds: sed_script, kind: regex, shapes: ["s/*", "/*/*"] }
      script: { absent_with: [--expression, --file] }
      --file: { kind: file, role: input, runs_program: true }
      input-file: { kind: file, role: input, output_with: [--in-place], fate: changed, fate_with: [--in-place] }
      --in-place: { effects: [writes], cues: [in place] }
      --regexp-extended: { cues: [extended] }
    examples:
      - { request: remove blank lines from notes.txt, command: "sed '/^$/d' notes.txt" }
      - { request: delete empty lines in notes.txt, command: "sed '/^$/d' notes.txt" }
      - { request: strip trailing whitespace from notes.txt, command: "sed 's/[[:space:]]*$//' notes.txt" }
