commands:
  "":
    effects: [network]
    guesses: false
    phrases: [ping, reachable, latency]
    positionals: { destination: 1 }
    declares: { "-c, -i, -W, -w, -s": 1, "-4, -6, -n, -q": 0 }
    arguments:
      -f: { effects: [unknown] }
