# What clap cannot say about this program's own commands. The format is in docs/manifests.md.
commands:
  "*":
    arguments:
      # Whatever skips a question or loosens a rule.
      --yes, --allow-destructive: { human_only: true, hidden: true }
      --help: { hidden: true }
  "":
    effects: [reads]
  wizard:
    effects: [unknown]
    hidden: true
    runs_program: true
  generate-manifest:
    effects: [writes]
    phrases: [regenerate the manifest, update the manifest for the installed toolkit, learn a program's commands]
    arguments:
      --output: { kind: path, role: output, formats: [json] }
      --legacy-output: { kind: file, role: output, formats: [json] }
      --overlay: { kind: file, role: input, formats: [yaml] }
      --tool, --argparse: { runs_program: true }
  trust:
    effects: [writes]
    human_only: true
    phrases: [trust this folder, trust the project's settings]
  doctor:
    effects: [reads]
    phrases: [check my installation, is everything set up, diagnose my setup, which provider is in use]
  key, key *:
    effects: [writes]
    human_only: true
  key add:
    phrases: [store an API key, save my key for a provider]
  key ls:
    effects: [reads]
    phrases: [list my API keys]
    arguments:
      --check: { effects: [network] }
  key show, key env:
    effects: [reads]
  key check:
    effects: [network]
    phrases: [does my API key work]
  key rm:
    effects: [destructive]
    phrases: [delete an API key]
