# What clap cannot say about this program's own commands. The format is in docs/manifests.md.
# The wording of the larger families is in _own.FAMILY.yaml.
commands:
  "*":
    arguments:
      # Whatever skips a question or loosens a rule.
      --yes, --allow-destructive: { human_only: true, hidden: true }
      --help, --quiet: { hidden: true }
      --json: { cues: [json, machine readable] }
      --limit: { cues: [top|limit|first|last|latest|newest|recent|max|maximum|only|just|cap, at most, up to, _ results|matches|hits|entries] }
  "":
    effects: [reads]
  # Without one of these words or a phrase, a request is not about us, and our commands stay out of the toolkit's way.
  ask*: { topics: [wizard] }
  wizard*: { topics: [wizard] }
  fix*: { topics: [wizard] }
  explain*: { topics: [wizard] }
  try*: { topics: [wizard] }
  generate-manifest*: { topics: [manifest] }
  mcp*: { topics: [mcp, tool server] }
  key*: { topics: [key] }
  data*: { topics: [places] }
  recipe*: { topics: [recipe] }
  trust*: { topics: [trust] }
  redo*: { topics: [redo] }
  undo*: { topics: [undo|revert|rollback, roll back] }
  shell-init*: { topics: [shell] }
  completions*: { topics: [completion] }
  doctor*: { topics: [installation, setup] }
  ask, wizard, fix, explain, try:
    effects: [unknown]
    hidden: true
    runs_program: true
  generate-manifest:
    effects: [writes]
    phrases: [regenerate manifest, generate manifest, update manifest, capabilities manifest, manifest stale]
    arguments:
      --output: { kind: path, role: output, formats: [json] }
      --legacy-output: { kind: file, role: output, formats: [json] }
      --overlay: { kind: file, role: input, formats: [yaml] }
      --tool, --argparse: { runs_program: true }
  # The planner reaches for these by what a file holds, and not by a request's words.
  data, data *:
    effects: [reads]
    hidden: true
  data info:
    arguments:
      file: { kind: path, role: input }
  data subset, data frames:
    effects: [writes]
    arguments:
      files: { kind: path, role: input }
      --bbox: { kind: bounds }
      --output-dir: { kind: folder, role: output }
  data subset:
    arguments:
      --output: { kind: file, role: output, formats: [nc, csv] }
  data frames:
    arguments:
      --basemap: { kind: file }
      --vmin, --vmax: { kind: float }
  recipe, recipe *:
    effects: [reads]
  recipe:
    hidden: true
  recipe list:
    phrases: [list recipes, saved recipes, my recipes, which recipes]
  recipe show, recipe save, recipe export, recipe remove:
    arguments:
      name: { kind: name, cues: [recipe _, _ recipe] }
  recipe show:
    phrases: [show recipe]
  recipe save:
    effects: [writes]
    hidden: true
    arguments:
      --force: { effects: [destructive] }
  recipe run:
    effects: [unknown]
    hidden: true
    runs_program: true
  recipe export:
    phrases: [export recipe]
    arguments:
      --output: { kind: file, role: output, formats: [sh, yaml] }
  recipe remove:
    effects: [destructive]
    phrases: [delete|remove recipe]
  trust:
    effects: [writes]
    human_only: true
    phrases: [trust folder, trust project, trust settings]
  undo:
    effects: [destructive]
    phrases: [undo, undo last run, take back, revert|reverse last command|run, roll back, ctrl-z, restore overwritten files]
    arguments:
      --list: { cues: [list, which runs] }
      --skip: { hidden: true }
      --purge: { human_only: true, cues: [purge, free space] }
  redo:
    effects: [destructive]
    phrases: [redo, redo last run]
    arguments:
      --list: { cues: [list, which runs] }
      --skip: { hidden: true }
      --purge: { human_only: true, hidden: true }
  sandbox, sandbox *:
    effects: [reads]
    arguments:
      # An image is a program to run.
      --image: { runs_program: true }
  sandbox up:
    effects: [writes, network]
  sandbox pull:
    effects: [writes, network]
  sandbox clean:
    effects: [destructive]
  shell-init:
    effects: [reads]
    phrases: [shell key, shell integration, key binding, shell widget]
  completions:
    effects: [reads]
    phrases: [shell completions, completion script, tab completion, man page]
    arguments:
      --output-dir: { kind: folder, role: output }
  doctor:
    effects: [reads]
    phrases: [check installation, everything set up, diagnose, check setup, which provider, health check, self test, wrong|off with setup]
  graph *:
    effects: [reads]
  graph learn:
    effects: [writes]
  graph knowledge:
    effects: [writes]
  key, key *:
    effects: [writes]
    human_only: true
  key add:
    phrases: [store api key, save api key, add api key, add key for]
  key ls:
    effects: [reads]
    phrases: [list api keys, which api keys, list my keys, stored keys]
    arguments:
      --check: { effects: [network] }
  key show, key env:
    effects: [reads]
  key check:
    effects: [network]
    phrases: [api key work, check api key, test api key, api key valid]
  key rm:
    effects: [destructive]
    phrases: [delete api key, remove api key, forget api key]
  key show:
    phrases: [show api key, reveal api key]
  key env:
    phrases: [export api keys, api keys environment]
  key use:
    phrases: [switch api key, use api key, active key]
  memory, memory search, memory context, memory list, memory show, memory review, memory scopes, memory status:
    effects: [reads]
  # Each of these approves, undoes an approval, or reveals a token.
  memory add, memory edit, memory accept, memory reject, memory forget, memory restore, memory promote:
    effects: [writes]
    human_only: true
  memory erase:
    effects: [destructive]
    human_only: true
  memory token:
    effects: [reads]
    human_only: true
    arguments:
      --new: { effects: [writes] }
  memory serve:
    effects: [writes, network]
    human_only: true
  memory scopes add:
    effects: [writes]
  memory import:
    effects: [writes]
    arguments:
      --approve: { human_only: true }
  memory export:
    effects: [reads]
    arguments:
      --output: { effects: [writes] }
  memory backup:
    effects: [writes]
  memory policy:
    effects: [reads]
  memory policy set, memory policy allow, memory policy deny, memory policy remove:
    effects: [writes]
    human_only: true
  memory events:
    effects: [reads]
  memory events send:
    effects: [writes]
  memory prompts:
    effects: [reads]
  memory views, memory issues:
    effects: [reads]
  # A view gets every approved record of its scope, and a settlement may write over somebody's edit.
  memory views add, memory views remove, memory issues settle:
    effects: [writes]
    human_only: true
  memory sync:
    effects: [writes, network]
  # Each of these gives another program a way in, or changes what it runs.
  memory attach, memory detach, memory skills install, memory hooks install, memory hooks remove:
    effects: [writes]
    human_only: true
  memory attach:
    phrases: [attach memory, connect memory to claude, connect memory to codex, connect memory to cursor]
  memory detach:
    phrases: [detach memory]
  memory skills install:
    phrases: [install memory skills]
  memory hooks install:
    phrases: [install memory hooks]
  memory hooks remove:
    phrases: [remove memory hooks]
  memory skills, memory hooks, memory hooks status:
    effects: [reads]
  memory hooks status:
    phrases: [memory hooks status, which memory hooks]
  memory agent, memory hooks run:
    effects: [writes, network]
  memory agent:
    phrases: [restricted memory client]
  memory embed:
    effects: [writes, network]
  memory jobs:
    effects: [reads]
  memory jobs run:
    effects: [writes, network]
  memory jobs retry:
    effects: [writes]
  memory jobs drop:
    effects: [destructive]
  # It can bring in approved records, and send all of them to any host.
  memory migrate:
    effects: [writes, network]
    human_only: true
  mcp list:
    phrases: [list|which|what mcp|tool servers]
    arguments:
      --check: { effects: [network], runs_program: true }
  mcp get:
    phrases: [show mcp|tool server]
  mcp add:
    effects: [writes]
    human_only: true
    phrases: [add|connect|plug mcp|tool server]
    arguments:
      --header, --env: { secret: true }
  mcp remove:
    effects: [destructive]
    phrases: [remove mcp|tool server]
  agent, agent sessions, agent check, agent models, agent list:
    effects: [reads]
  # It trusts the file that it writes.
  agent init:
    effects: [writes]
    human_only: true
  agent list:
    arguments:
      --prune: { effects: [writes] }
  agent open:
    effects: [unknown]
    arguments:
      --editor: { runs_program: true }
  agent inspect:
    effects: [writes]
  agent run, agent chat:
    effects: [unknown]
    arguments:
      --allow-host, --no-project, --no-sandbox: { human_only: true, hidden: true }
      --permission: { human_only: true }
      --tool: { runs_program: true }
  agent run:
    arguments:
      --out: { effects: [writes] }
  # Its input can hold /auto.
  agent chat:
    human_only: true
  mcp serve:
    effects: [writes]
    arguments:
      --tool: { runs_program: true }
    phrases: [mcp server, serve mcp]
  mcp, mcp list, mcp get:
    effects: [reads]
  crew, crew ls, crew peek, crew show, crew wait, crew diff, crew status, crew history:
    effects: [reads]
  crew spawn, crew continue, crew orchestrate, crew interactive:
    effects: [unknown]
  crew spawn, crew orchestrate, crew interactive:
    arguments:
      # Each lets a worker do more, or do it elsewhere; codex knows nothing of the user's rules.
      --permission, --sandbox, --executor, --dir: { human_only: true }
  # The session may have been given more than whoever continues it.
  crew continue:
    human_only: true
  # Its input can hold any flag.
  crew interactive:
    human_only: true
  crew orchestrate:
    arguments:
      --merge: { human_only: true }
  crew merge:
    effects: [writes]
  crew kill, crew killall, crew rm, crew clean:
    effects: [destructive]
  crew rm, crew clean:
    arguments:
      --force: { human_only: true }
  crew supervise:
    effects: [unknown]
    human_only: true
    hidden: true
