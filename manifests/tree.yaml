commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [folder tree, directory structure]
    declares: { --filelimit: 1 }
    arguments:
      directory: { kind: folder, role: input }
      -o: { kind: file, role: output }
      # It writes a page into each folder.
      -R: { effects: [writes] }
