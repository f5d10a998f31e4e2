also: [unzstd]
commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [compress zst, decompress zst]
    positionals: { file: "*" }
    declares: { "-NUM, -c --stdout, -t --test, -l --list": 0, "-o, -T": 1 }
    cases:
      - { with: [file, --filelist, --train], effects: [writes] }
    arguments:
      file: { kind: path, role: input }
      --force: { effects: [destructive] }
      --rm: { effects: [destructive] }
      -o: { kind: file, role: output }
      --output-dir-flat, --output-dir-mirror: { kind: folder, role: output }
