commands:
  "":
    effects: [writes]
    phrases: [permissions, make executable, read only, change mode, make writable]
    arguments:
      mode:
        nargs: 1
        cues: [to _, mode _, permissions _]
        values: { +x: [executable, runnable], a-w: [read only], u+w: [writable], go-rwx: [private] }
      # No role: the content stays as it is.
      file: { kind: path }
      --reference: { kind: path, role: input }
      # Nothing records the many modes that it replaces.
      --recursive: { effects: [destructive], cues: [recursive, recursively, everything in, everything under] }
