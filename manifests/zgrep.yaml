also: [bzgrep, xzgrep]
commands:
  "":
    effects: [reads]
    answers: [1]
    guesses: false
    phrases: [search compressed]
    positionals: { pattern: 1, file: "*" }
    declares:
      -a, -b, -c --count, -E, -F, -G, -h, -H, -i --ignore-case, -l, -L, -n, -o, -P, -q, -s, -v, -w, -x: 0
      -e, -f, -m, -A, -B, -C: 1
    arguments:
      pattern: { kind: regex, absent_with: [-e, -f] }
      file: { kind: file, role: input }
