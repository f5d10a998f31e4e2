commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [json, query json, pretty print]
    # Its language can neither write a file nor run a command.
    positionals: { filter: "?", file: "*" }
    declares:
      -c --compact-output, -n --null-input, -e --exit-status, -s --slurp, -r --raw-output, -R --raw-input: 0
      -j --join-output, -a --ascii-output, -S --sort-keys, -C --color-output, -M --monochrome-output: 0
      --tab, --stream, --seq, --unbuffered, --args, --jsonargs, -h --help, --version: 0
      --indent, -L, -f --from-file: 1
      --arg, --argjson, --slurpfile, --rawfile: 2
    arguments:
      filter: { absent_with: [-f] }
      file, -f: { kind: file, role: input }
      --arg, --argjson: { path_arg: false }
