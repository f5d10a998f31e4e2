commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [installed packages, package version]
    positionals: { package: "*" }
