commands:
  "":
    # zipinfo lists an archive, and only reads.
    effects: [writes]
    guesses: false
    phrases: [unzip, extract zip, list zip]
    positionals: { file: 1, member: "*" }
    declares: { "-d, -P": 1, -x: "+", "-l, -t, -p, -c, -v, -z, -Z, -o, -n, -q, -j, -1": 0 }
    arguments:
      file: { kind: file, role: input, formats: [zip] }
      -d: { kind: folder, role: output }
      # The second lets members land outside the folder.
      "-o, -:": { effects: [destructive] }
      -P: { secret: true }
