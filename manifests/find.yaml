commands:
  "":
    effects: [reads]
    guesses: false
    positionals: { path: "*" }
    declares:
      -not !, -o -or, -a -and, -( (, -) ), -delete, -print, -print0, -prune: 0
      -name, -type, -xtype, -newermt, -newerat, -newerct, -newerBt, -newermm: 1
    phrases: [find, find files, search files, locate, look for]
    arguments:
      path: { kind: folder, role: input, cues: [in _, under _, below _, inside _] }
      -name: { kind: glob, cues: [named _, called _, name _, matching _, _ files] }
      -iname: { kind: glob, cues: [ignore case, case insensitive, any case] }
      -type:
        cues: [type _]
        values: { f: [regular files, only files, plain files], d: [directories, folders], l: [symlinks, symbolic links] }
      -maxdepth: { kind: int, cues: [depth _, _ levels, _ deep] }
      -mindepth: { kind: int, cues: [minimum depth _, min depth _] }
      -empty: { cues: [empty] }
      -user: { kind: name, cues: [owned by _, user _, owner _, belonging to _] }
      -newer: { kind: path, role: input, cues: [newer than _] }
      -perm: { cues: [permissions _, mode _] }
      -size:
        kind: bytes
        cues: [than _, over _, above _, under _, below _]
        templates: { "+{}c": [larger, bigger, greater, more, over, above], "-{}c": [smaller, less, under, below] }
      -mtime:
        kind: days
        cues: [last _, past _, within _, older than _]
        templates: { "-{}": [last, past, within], "+{}": [older] }
      # Their values have a sign and a unit of their own, which a number from a request lacks.
      -used, -atime, -ctime, -mmin, -amin, -cmin: { hidden: true }
      # They bind by where they stand, which an offer of options does not choose.
      -not, -or, -and: { hidden: true }
      -delete: { effects: [destructive], fate: deleted, cues: [delete, remove, erase] }
      -exec, -execdir, -ok, -okdir: { holds: command_per_file }
      -fprint, -fprint0, -fls: { kind: file, role: output, effects: [writes] }
      -fprintf: { kind: file, role: output, effects: [writes] }
    examples:
      - { request: find files changed today, command: find . -type f -daystart -mtime 0 }
      - { request: find files modified today, command: find . -type f -daystart -mtime 0 }
      - { request: find files modified in the last day, command: find . -type f -mtime -1 }
      - { request: find files modified in the last hour, command: find . -type f -mmin -60 }
      - { request: find files modified in the last week, command: find . -type f -mtime -7 }
      - { request: find broken symlinks, command: find . -xtype l }
      - { request: find broken links, command: find . -xtype l }
      - { request: find empty files, command: find . -type f -empty }
