also: [sha1sum, sha224sum, sha256sum, sha384sum, sha512sum, b2sum, cksum, shasum]
commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [checksum, hash, digest]
    arguments:
      file: { kind: file, role: input }
