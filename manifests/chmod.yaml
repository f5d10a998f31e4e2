commands:
  "":
    effects: [writes]
    positionals: { mode: 1, file: "+" }
    dashed_operands: ["-[rwxXst]*"]
    phrases: [permissions, make executable, read only, change mode, make writable]
    arguments:
      mode:
        absent_with: [--reference]
        cues: [to _, mode _, permissions _]
        values: { +x: [executable, runnable], a-w: [read only], u+w: [writable], go-rwx: [private] }
      file: { kind: path, role: input, fate: changed }
      --reference: { kind: path, role: input }
      # One slip changes the modes of a whole tree.
      --recursive: { effects: [destructive], cues: [recursive, recursively, everything in, everything under] }
