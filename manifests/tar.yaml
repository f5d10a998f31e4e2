commands:
  "":
    effects: [reads]
    bare_options: true
    phrases: [archive, tarball, pack, unpack, extract, untar, compress, bundle]
    exclusive:
      - { arguments: [--create, --extract, --list, --append, --update, --delete, --diff], advised: true }
      - { arguments: [--extract, file], advised: true }
      - { arguments: [--gzip, --bzip2, --xz, --zstd], advised: true }
      # A packed archive cannot be changed.
      - { arguments: [--append, --update, --delete, --gzip, --bzip2, --xz, --zstd], advised: true }
    cases:
      # Extracting a snapshot deletes the files that it lacks.
      - { with: [--incremental, --listed-incremental], effects: [destructive] }
      - { matching: { --file: ["*:*"] }, effects: [network, unknown] }
    needs:
      - { any: [--file], advice: ask }
      - { when: --file, is: [gz, tgz], any: [--gzip], unless: [--extract, --list], advice: add }
      - { when: --file, is: [bz2], any: [--bzip2], unless: [--extract, --list], advice: add }
      - { when: --file, is: [zst], any: [--zstd], unless: [--extract, --list], advice: add }
      - { when: --file, is: [xz], any: [--xz], unless: [--extract, --list], advice: add }
    arguments:
      file: { kind: path, fate: deleted, fate_with: [--remove-files] }
      --file: { kind: file, role: input, output_with: [--create, --append, --update, --catenate, --delete], formats: [tar, tgz, gz, bz2, tbz2, xz, txz, zst], cues: [archive _, tarball _, called _, named _] }
      --create: { effects: [writes], cues: [create, make, pack, compress, bundle, back up, backup] }
      --extract: { effects: [writes], cues: [extract, unpack, untar, decompress, uncompress, unzip] }
      --list: { cues: [list, contents, inside, what in] }
      --append: { effects: [writes], cues: [append, add] }
      --update, --catenate: { effects: [writes] }
      --delete: { effects: [writes, destructive] }
      --remove-files: { effects: [destructive], cues: [remove originals, delete originals, remove afterwards, delete afterwards] }
      --overwrite, --overwrite-dir, --recursive-unlink, --unlink-first, --absolute-names: { effects: [destructive] }
      --force-local: { effects: [] }
      --to-command, --use-compress-program, --checkpoint-action, --info-script, --rmt-command, --rsh-command: { runs_program: true }
      --listed-incremental, --index-file, --volno-file: { kind: file, role: output, effects: [writes] }
      --files-from, --exclude-from: { kind: file, role: input }
      --directory: { kind: folder, cues: [into _, to _] }
      --exclude: { kind: glob, cues: [exclude _, except _, skip _, without _, leave out _] }
      --exclude-tag, --exclude-tag-all, --exclude-tag-under: { cues: [tag file _] }
      --exclude-caches, --exclude-caches-all, --exclude-caches-under: { cues: [skip caches, exclude caches] }
      --strip-components: { kind: int, cues: [strip] }
      --gzip: { cues: [gzip, gzipped] }
      --bzip2: { cues: [bzip2, bzip] }
      --xz: { cues: [xz] }
      --verbose: { cues: [verbose, verbosely, progress] }
      --keep-old-files: { cues: [no overwrite, keep existing] }
    examples:
      - { request: compress photos into backup.tar.gz, command: tar -czf backup.tar.gz photos }
      - { request: pack photos into backup.tar.gz, command: tar -czf backup.tar.gz photos }
      - { request: archive photos as backup.tar.gz, command: tar -czf backup.tar.gz photos }
      - { request: create backup.tar.gz from photos, command: tar -czf backup.tar.gz photos }
      - { request: compress photos into backup.tar.xz, command: tar -cJf backup.tar.xz photos }
      - { request: compress photos into backup.tar.bz2, command: tar -cjf backup.tar.bz2 photos }
