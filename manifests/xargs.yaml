commands:
  "":
    effects: [reads]
    guesses: false
    positionals: { command: "*" }
    phrases: [run each, each line, as arguments]
    arguments:
      command: { holds: command_with_input, trailing: true }
      # It sets a variable of any name for the command.
      --process-slot-var: { runs_program: true }
      --arg-file: { kind: file, role: input }
      --null: { cues: ["null", nul, zero terminated] }
      --max-args: { kind: int, cues: [_ arguments, _ at a time] }
      --max-procs: { kind: int, cues: [parallel, _ processes, _ jobs] }
      --no-run-if-empty: { cues: [if empty] }
