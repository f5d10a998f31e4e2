commands:
  "":
    effects: [reads]
    guesses: false
    phrases: [shared memory, semaphores]
