commands: {"swarm, plan, search": {unlisted: true}}
