commands:
  "":
    effects: [writes]
    guesses: false
    phrases: [zip, make zip archive, add to zip]
    positionals: { zipfile: 1, file: "*" }
    declares: { "-x --exclude, -i --include": "+", -n: 1, -NUM: 0 }
    arguments:
      zipfile: { kind: file, role: output, formats: [zip] }
      file: { kind: path, fate: deleted, fate_with: [-m] }
      -m, -d, -FS: { effects: [destructive] }
      -O, -lf: { kind: file, role: output }
      -TT, --unzip-command: { runs_program: true }
      -P: { secret: true }
