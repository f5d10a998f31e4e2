commands:
  "":
    effects: [writes]
    phrases: [link, symlink, shortcut]
    arguments:
      target: { kind: path, role: input, cues: [to _, pointing at _] }
      link_name: { kind: path, role: output, cues: [called _, named _, as _] }
      --target-directory: { kind: folder, role: output }
      --symbolic: { cues: [symbolic, symlink, soft, shortcut] }
      --force: { effects: [destructive], cues: [force, replace, overwrite] }
