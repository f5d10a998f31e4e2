commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [hex dump]
    positionals: { infile: "?", outfile: "?" }
    arguments:
      infile: { kind: file, role: input }
      outfile: { kind: file, role: output }
