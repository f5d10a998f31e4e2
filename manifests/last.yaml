commands:
  "":
    effects: [reads]
    guesses: false
    declares: { -NUM: 0 }
    phrases: [recent logins, last reboot]
