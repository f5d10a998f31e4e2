commands:
  "":
    effects: [destructive]
    phrases: [remove empty folder, delete empty folder, remove empty directory, delete empty directory]
    arguments:
      directory: { kind: folder, role: input }
      --parents: { cues: [parents, ancestors] }
