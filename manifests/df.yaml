commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [free space, disk space, space left, disk full, available space]
    arguments:
      file: { kind: path, role: input }
      --human-readable: { cues: [human readable, readable] }
      --inodes: { cues: [inodes] }
      --print-type: { cues: [filesystem types, file system types] }
      # It names columns, not a file.
      --output: { kind: list }
    examples:
      - { request: how much disk space is left, command: df -h }
      - { request: show free disk space, command: df -h }
