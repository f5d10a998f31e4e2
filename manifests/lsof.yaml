commands:
  "":
    effects: [reads]
    answers: [1]
    guesses: false
    phrases: [open files, who uses port, who uses file]
    positionals: { name: "*" }
    declares: { "-p, -u, -c, -d": 1, "-i, -s": "?", "-n, -P, -t, -a, -h, -V": 0 }
    arguments:
      -i, -s: { attached: false }
      # It can build a cache file.
      -D: { effects: [unknown] }
