commands:
  "":
    effects: [network]
    positionals: { url: "*" }
    cases:
      # An upload to such an address replaces a local file.
      - { with: [--upload-file], matching: { url: ["[fF][iI][lL][eE]:*"] }, effects: [writes, destructive] }
    needs:
      - { any: [url, --url, --config] }
    uploads:
      - with: [--upload-file, --data, --data-ascii, --data-binary, --data-raw, --data-urlencode, --json, --form, --form-string, --url-query]
        to: [url, --url, --proxy, --connect-to, --resolve]
    phrases: [download, fetch, request, http, post, upload, call api]
    arguments:
      url: { kind: url }
      --output: { kind: file, role: output, effects: [writes], cues: [save, as _, to _, into _, output _] }
      --remote-name: { effects: [writes], cues: [original name, remote name, same name, own name, keep name] }
      --remote-name-all, --remote-header-name, --create-dirs, --alt-svc, --hsts: { effects: [writes] }
      --output-dir: { kind: folder, role: output }
      --dump-header, --cookie-jar, --etag-save, --trace, --trace-ascii, --stderr, --libcurl: { kind: file, role: output, effects: [writes] }
      # A format can send its text to a file.
      --write-out: { effects: [writes] }
      # The file can hold any option, and an engine is a library that curl loads.
      --config, --engine: { runs_program: true }
      # GET, HEAD and POST need no -X; the methods that do replace or delete something.
      --request: { kind: name, effects: [destructive], cues: [method _], values: { PUT: [put request], PATCH: [patch request], DELETE: [delete request] } }
      # Commands for the server, which can delete files there.
      --quote: { effects: [destructive] }
      --upload-file: { kind: file, role: input, cues: [upload _] }
      --data: { cues: [data _, post _, body _, payload _] }
      # A value that starts with `@` names a file to send.
      --data, --data-ascii, --data-binary, --data-urlencode, --json, --header, --proxy-header: { prefixes: { "@": input } }
      --json: { cues: [json _] }
      --data-binary, --data-urlencode, --pinnedpubkey, --preproxy: { nargs: 1 }
      --header: { kind: header, cues: [header _, _ header] }
      --head: { cues: [only headers, headers only, just headers, head request] }
      --include: { cues: [include headers, response headers] }
      --location: { cues: [redirects, follow] }
      --silent: { cues: [silent, silently, quiet, quietly, no progress] }
      --verbose: { cues: [verbose, verbosely, debug] }
      --insecure: { cues: [insecure, self signed, ignore certificate, skip certificate, no verify] }
      --max-time: { kind: seconds, cues: [timeout, time out, give up after] }
      --retry: { kind: int, cues: [retry, _ retries] }
      --user-agent: { kind: text, cues: [user agent] }
      --proxy: { nargs: 1, cues: [proxy _] }
      --user: { secret: true, cues: [user _, login _, credentials _, basic auth _] }
      --oauth2-bearer: { secret: true, cues: [bearer _, token _] }
      --proxy-user, --pass, --proxy-pass, --tlspassword, --proxy-tlspassword, --ftp-account, --cookie: { secret: true }
      # A password may follow the file's name.
      --cert, --proxy-cert: { secret: true }
    examples:
      - { request: download https://example.com/data, command: curl -L -O https://example.com/data }
      - { request: resume the download of https://example.com/data, command: curl -C - -O https://example.com/data }
      - { request: show the headers of https://example.com/data, command: curl -I https://example.com/data }
      - { request: show the status code of https://example.com/data, command: "curl -s -o /dev/null -w '%{http_code}' https://example.com/data" }
