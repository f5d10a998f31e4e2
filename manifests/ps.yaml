commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [processes, running programs]
    # A word with no dash is a process id or a run of BSD options, as in `ps aux`.
    positionals: { selection: "*" }
    declares:
      -A -e, -a, -x, -f, -w, -ww, --forest, --no-headers --no-heading --no-header: 0
      -o, -O, -p, -q, -t, -C, -U, -G, -g, --sort, --pid, --ppid, --user: 1
      -u: "?"
