commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [ip address, network interfaces, routes]
    positionals: { object: 1, action: "?", words: "*" }
    declares: { "-4, -6, -br -brief, -o -oneline, -j -json, -s, -c -color": 0, -b -batch: 1 }
    cases:
      - { not_matching: { action: [show, sh, list, ls, get, help] }, effects: [unknown] }
    arguments:
      object:
        trailing: true
        absent_with: [-V, -batch]
        usual_values: [addr, address, addrlabel, link, maddr, maddress, monitor, mroute, mrule, neigh, neighbor, neighbour, netns, route, rule, tunnel]
      -force, -batch: { runs_program: true }
