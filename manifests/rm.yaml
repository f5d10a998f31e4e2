commands:
  "":
    effects: [destructive]
    phrases: [delete, remove, erase, get rid]
    needs:
      - { any: [file], advice: ask }
    arguments:
      file: { kind: path, role: input, fate: deleted }
      --recursive: { cues: [recursive, recursively, delete folder, remove folder, delete directory, remove directory] }
      --force: { cues: [force, forcibly, no asking, no prompt, no confirmation] }
      -i: { cues: [ask, prompt, confirm] }
      --no-preserve-root: { hidden: true, human_only: true }
