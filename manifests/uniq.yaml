commands:
  "":
    effects: [reads]
    phrases: [duplicate lines, repeated lines, remove duplicates, deduplicate, count occurrences]
    arguments:
      input: { kind: file, role: input }
      output: { kind: file, role: output, effects: [writes], cues: [save, write to _, into _] }
      --count: { cues: [count, occurrences, how often, how many times] }
      --repeated: { cues: [only duplicates, only repeated, show duplicates] }
      --unique: { cues: [only once, exactly once, only unique] }
      --ignore-case: { cues: [ignore case, case insensitive] }
