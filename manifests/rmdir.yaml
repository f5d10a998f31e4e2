commands:
  "":
    effects: [destructive]
    phrases: [remove empty folder, delete empty folder, remove empty directory, delete empty directory]
    arguments:
      directory: { kind: folder, role: input, fate: deleted }
      --parents: { cues: [parents, ancestors] }
