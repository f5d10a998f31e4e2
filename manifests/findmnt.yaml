commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [mounted filesystems]
