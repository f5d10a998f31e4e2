commands:
  "":
    effects: [writes, destructive]
    destroys_by_replacing: true
    positionals: { source: "+", dest: 1 }
    phrases: [move, rename, relocate]
    arguments:
      source: { kind: path, role: input, fate: moved }
      dest: { kind: path, role: output, absent_with: [--target-directory], cues: [to _, into _, as _] }
      --target-directory: { kind: folder, role: output }
      --no-clobber: { cues: [no overwrite, skip existing] }
      --interactive: { cues: [ask, prompt, confirm] }
      --update: { cues: [newer, update] }
