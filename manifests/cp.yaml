commands:
  "":
    effects: [writes]
    destroys_by_replacing: true
    positionals: { source: "+", dest: 1 }
    phrases: [copy, duplicate, back up]
    arguments:
      source: { kind: path, role: input, fate: copied }
      dest: { kind: path, role: output, absent_with: [--target-directory], cues: [to _, into _, as _, over _] }
      --target-directory: { kind: folder, role: output }
      --backup: { cues: [keep old version, backup existing] }
      --recursive: { cues: [recursive, recursively, copy folder, copy directory, whole folder] }
      --archive: { cues: [archive, preserve everything, exact copy] }
      -p: { cues: [keep permissions, preserve permissions, keep timestamps, preserve timestamps] }
      --no-clobber: { cues: [no overwrite, skip existing] }
      --interactive: { cues: [ask, prompt, confirm] }
      --update: { cues: [newer, update] }
      --force, --remove-destination: { effects: [destructive] }
