commands:
  "":
    effects: [network, writes]
    guesses: false
    phrases: [download, fetch url]
    uploads:
      - { with: [--post-data, --post-file, --body-data, --body-file], to: [url] }
    arguments:
      url: { kind: url }
      --output-document, --output-file, --append-output, --save-cookies, --rejected-log, --warc-file, --hsts-file: { kind: file, role: output }
      --directory-prefix: { kind: folder, role: output, fate: created }
      --post-file, --body-file, --input-file: { kind: file, role: input }
      --execute, --use-askpass, --config: { runs_program: true }
      --method, --unlink, --delete-after: { effects: [destructive] }
      --password, --http-password, --ftp-password, --proxy-password: { secret: true }
