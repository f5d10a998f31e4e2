commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [list, list files, show files, folder contents, directory contents]
    arguments:
      file: { kind: path, role: input }
      --all: { cues: [hidden, dotfiles, dot files] }
      -l: { cues: [long, details, detailed, permissions, owners] }
      --human-readable: { cues: [human readable, readable sizes] }
      -t: { cues: [newest first, by time, by date, modification time, most recent] }
      -S: { cues: [by size, largest first, biggest first] }
      --reverse: { cues: [reverse, reversed] }
      --recursive: { cues: [recursive, recursively, subfolders, subdirectories] }
      "-1": { cues: [one per line, single column] }
    examples:
      - { request: list files oldest first, command: ls -ltr }
