commands:
  "":
    # Its usage line gives the operation and the modifiers as sets of letters.
    bare_options: true
    guesses: false
    positionals: { archive: 1, member: "*" }
    declares:
      -d, -m, -p, -q, -r, -s, -t, -x, -a, -b, -c, -D, -f, -i, -N, -o, -O, -P, -S, -T, -u, -U, -v, -V, -M: 0
    arguments:
      archive: { absent_with: [-V, -M] }
      -d: { effects: [destructive] }
