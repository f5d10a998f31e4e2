commands:
  "":
    effects: [writes]
    phrases: [touch, empty file, create file, new file, update timestamp]
    arguments:
      # No role: a file that exists keeps its content.
      file: { kind: file, fate: created }
      --reference: { kind: path, role: input, cues: [same as _, reference _] }
      --no-create: { cues: [no create, only existing] }
