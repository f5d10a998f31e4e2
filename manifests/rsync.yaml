commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [sync, mirror folder, copy to server]
    positionals: { src: "+", dest: "?" }
    cases:
      - { with: [dest], effects: [writes] }
      - { matching: { src: ["*:*"] }, effects: [network] }
      - { matching: { dest: ["*:*"] }, effects: [network] }
    uploads:
      - { to_address: [dest] }
    arguments:
      src: { kind: path, fate: moved, fate_with: [--remove-source-files] }
      dest: { kind: path, role: output, fate: changed, fate_with: [--del, --delete, --delete-before, --delete-during, --delete-delay, --delete-after, --delete-excluded] }
      --del, --delete, --delete-before, --delete-during, --delete-delay, --delete-after, --delete-excluded: { effects: [destructive] }
      --delete-missing-args, --remove-source-files, --force, --inplace, --write-devices: { effects: [destructive] }
      --rsh, --rsync-path, --remote-option, --daemon, --config: { runs_program: true }
      --log-file, --write-batch, --only-write-batch: { kind: file, role: output }
      --read-batch: { effects: [writes] }
