commands:
  "":
    effects: [reads]
    answers: [1]
    guesses: false
    positionals: { files: [1, 2] }
    declares: { -NUM: 0 }
    phrases: [compare, difference, diff, differ]
    arguments:
      files: { kind: path, role: input }
      --unified: { cues: [unified, patch] }
      --side-by-side: { cues: [side by side, two columns] }
      --recursive: { cues: [recursive, recursively, folders, directories] }
      --brief: { cues: [brief, whether differ, which files, only names] }
      --ignore-all-space: { cues: [ignore whitespace, ignore spaces] }
      --ignore-case: { cues: [ignore case, case insensitive] }
