commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [disk usage, folder size, directory size, how big, how large, space used, takes space]
    arguments:
      file: { kind: path, role: input }
      --summarize: { cues: [summary, summarize, total size, overall] }
      --human-readable: { cues: [human readable, readable] }
      --max-depth: { kind: int, cues: [depth _, _ levels, _ deep] }
    examples:
      - { request: how big is this folder, command: du -sh . }
      - { request: how big is photos, command: du -sh photos }
      - { request: show the size of each subfolder, command: du -h -d 1 }
