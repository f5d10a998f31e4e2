commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [mounted filesystems]
    positionals: { source: "?", directory: "?" }
    arguments:
      # With any of these it mounts; with none it lists.
      source, --all, --source, --target, --label, --uuid: { effects: [unknown] }
