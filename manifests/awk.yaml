also: [mawk, nawk, gawk]
commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [columns, fields, sum column, filter rows]
    positionals: { program: 1, file: "*" }
    declares: { "-F, -v, -f": 1 }
    arguments:
      program: { holds: awk_script, absent_with: [-f, -e, -E] }
      -e: { holds: awk_script }
      file: { kind: file, role: input }
      # They bring in code that the line does not show, or write reports.
      -f, -E, -i, -l, -W, -D: { runs_program: true }
      -d, -o, -p: { effects: [writes] }
