# What clap cannot say.
commands:
  manifest:
    effects: [reads]
  size:
    effects: [reads]
    phrases: [how big, how large]
