commands:
  "":
    effects: [reads]
    answers: [1]
    guesses: false
    positionals: { patterns: 1, file: "*" }
    declares: { -NUM: 0 }
    phrases: [search, grep, lines containing, lines matching, find text, files containing, look for]
    arguments:
      patterns: { kind: regex, absent_with: [--regexp, --file], cues: [for _, containing _, contain _, matching _, mention _, word _] }
      file: { kind: path, role: input, cues: [in _, under _] }
      --file, --exclude-from: { kind: file, role: input }
      --ignore-case: { cues: [ignore case, case insensitive, any case, regardless of case] }
      --recursive: { cues: [recursive, recursively, subfolders, subdirectories, all files, folder, directory] }
      --invert-match: { cues: [invert, no contain, no match] }
      --line-number: { cues: [line numbers] }
      --count: { cues: [count, how many] }
      --files-with-matches: { cues: [which files, file names, filenames, list files] }
      --word-regexp: { cues: [whole word, exact word] }
      --fixed-strings: { cues: [literal, literally, fixed string, exact string] }
      --only-matching: { cues: [only match, matching part] }
      --context: { kind: int, cues: [context, around] }
      --after-context: { kind: int, cues: [_ lines after, _ lines following] }
      --before-context: { kind: int, cues: [_ lines before, _ lines preceding] }
      --include: { kind: glob }
