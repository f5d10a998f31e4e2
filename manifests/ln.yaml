commands:
  "":
    effects: [writes]
    destroys_by_replacing: true
    phrases: [link, symlink, shortcut]
    arguments:
      # No role: a symbolic link's target is read from the link's folder, and need not exist.
      target: { kind: path, fate: copied, cues: [to _, pointing at _] }
      link_name: { kind: path, role: output, absent_with: [--target-directory], cues: [called _, named _, as _] }
      --target-directory: { kind: folder, role: output }
      --symbolic: { cues: [symbolic, symlink, soft, shortcut] }
      --force: { effects: [destructive], cues: [force, replace, overwrite] }
