commands:
  "":
    # The source is gone afterwards, and whatever had the new name is replaced without a word.
    effects: [writes, destructive]
    phrases: [move, rename, relocate]
    arguments:
      source: { kind: path, role: input }
      dest: { kind: path, role: output, cues: [to _, into _, as _] }
      --target-directory: { kind: folder, role: output }
      --no-clobber: { cues: [no overwrite, skip existing] }
      --interactive: { cues: [ask, prompt, confirm] }
      --update: { cues: [newer, update] }
