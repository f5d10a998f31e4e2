commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [host name, machine name, my ip address]
    positionals: { name: "?" }
    arguments:
      # Each sets the name.
      name, --file, --boot: { effects: [unknown] }
