commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [namespaces]
