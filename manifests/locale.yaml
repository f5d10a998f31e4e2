commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [locale, language settings]
