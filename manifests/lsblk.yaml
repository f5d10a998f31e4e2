commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [disks, partitions, block devices]
