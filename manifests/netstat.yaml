commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [open ports, connections, routing table]
