commands:
  "":
    effects: [writes]
    phrases: [create folder, make folder, new folder, create directory, make directory, new directory]
    arguments:
      directory: { kind: folder, role: output, fate: created, cues: [called _, named _, folder _, directory _] }
      --parents: { cues: [parents, nested, intermediate, if missing] }
      --mode: { cues: [mode _, permissions _] }
