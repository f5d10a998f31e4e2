# Effects and everyday wording for git. A command that is not named here keeps the effects guessed from its help.
commands:
  "*":
    arguments:
      --upload-pack, --receive-pack, --exec, --extcmd, --ext-diff, --open-files-in-pager: { runs_program: true }
      --output: { kind: file, role: output, effects: [writes] }
      --pathspec-from-file: { kind: file, role: input }
      # Their help speaks of removing or discarding, but they only shape what is printed.
      --clear-decorations, --remove-empty, --irreversible-delete, --skip-to, --rotate-to, --force-in-body-from: { effects: [] }
      # No role: a pathspec may name a file that exists only in the history.
      pathspec: { kind: path }
  "":
    effects: [reads]
    arguments:
      # A setting can name a pager, an editor or a hook.
      -c, --config-env, --exec-path: { runs_program: true }
      -C, --git-dir, --work-tree: { kind: folder }

  # The everyday options that only the man pages list, for machines that have none
  log, show, rev-list, whatchanged, reflog, reflog show, stash list:
    declares:
      -NUM, --oneline, --graph, --reverse, --abbrev-commit, --left-right, --invert-grep, --all-match: 0
      -i --regexp-ignore-case, -E --extended-regexp, -F --fixed-strings, -P --perl-regexp: 0
      -n --max-count, --skip, --committer, --date, --max-parents, --min-parents: 1
      --pretty, --branches, --tags, --remotes: "?"
    arguments:
      --pretty, --branches, --tags, --remotes: { attached: true }
  log, show, rev-list, whatchanged, reflog, reflog show, stash list, shortlog:
    declares:
      -NUM, --all, --merges, --no-merges, --first-parent: 0
      --format, --author, --grep, --since --after, --until --before: 1
  log, show, diff, whatchanged, stash show:
    declares:
      --name-only, --name-status, --numstat, --shortstat, --summary, -p --patch, -s --no-patch, --no-color: 0
      -w --ignore-all-space: 0
      --diff-filter, -S, -G, -U --unified: 1
      --stat, --color, --word-diff: "?"
    arguments:
      --stat, --color, --word-diff: { attached: true }

  grep, diff, check-ignore, show-ref: { answers: [1] }

  # Effects of the commands that need no wording
  annotate, cat-file, check-attr, check-ignore, check-mailmap, check-ref-format, cherry, column, count-objects: { effects: [reads] }
  diff-files, diff-index, diff-tree, for-each-ref, get-tar-commit-id, ls-tree, merge-base, name-rev, patch-id: { effects: [reads] }
  range-diff, rev-list, rev-parse, show-branch, show-index, show-ref, stripspace, var, version, whatchanged: { effects: [reads] }
  verify-commit, verify-pack, verify-tag, commit-graph verify, multi-pack-index verify, refs verify: { effects: [reads] }
  bundle, bundle list-heads, bundle verify, rerere diff, rerere remaining, rerere status: { effects: [reads] }
  bugreport, diagnose, commit-tree, commit-graph write, mktag, mktree, pack-refs, write-tree, update-server-info: { effects: [writes] }
  bundle create, bundle unbundle, update-index, maintenance register, maintenance unregister, maintenance stop: { effects: [writes] }
  prune, prune-packed, update-ref, read-tree, checkout-index, merge-file, fast-import: { effects: [writes, destructive] }
  rerere clear, rerere forget, rerere gc, reflog delete, reflog expire, notes prune, notes remove: { effects: [writes, destructive] }
  fetch-pack, request-pull: { effects: [writes, network] }
  difftool, mergetool, for-each-repo, hook run, merge-index, instaweb, daemon, bisect visualize: { effects: [unknown], runs_program: true }
  send-email, imap-send, svn, p4: { effects: [network, unknown], runs_program: true }
  filter-branch: { effects: [writes, destructive], runs_program: true }
  # These print or change stored passwords.
  credential*: { effects: [unknown], human_only: true, hidden: true }
  hash-object: { effects: [reads], arguments: { -w: { effects: [writes] }, file: { kind: file, role: input } } }
  symbolic-ref: { effects: [reads], arguments: { ref: { effects: [writes] }, --delete: { effects: [destructive] } } }
  cat-file: { arguments: { --batch-command: { runs_program: false } } }
  bundle create: { phrases: [create bundle], arguments: { file: { kind: file, role: output } } }
  fsck: { effects: [reads], phrases: [check integrity, corruption, dangling objects], arguments: { --lost-found: { effects: [writes] } } }
  gc:
    # It expires reflogs and drops unreachable objects even without --prune.
    effects: [writes, destructive]
    phrases: [garbage collect, garbage collection, optimize repository, shrink repository]
  rev-parse:
    declares:
      --show-toplevel, --show-prefix, --git-dir, --is-inside-work-tree, --symbolic-full-name, --verify, -q --quiet: 0
      --short, --abbrev-ref: "?"
    arguments:
      --short, --abbrev-ref: { attached: true }
    examples:
      - { request: show the hash of the current commit, command: git rev-parse HEAD }
      - { request: show the root folder of the repository, command: git rev-parse --show-toplevel }
  rev-list:
    # Options such as --all stand in for the commits.
    positionals: { commit: "?", path: "*" }
    examples:
      - { request: count the commits, command: git rev-list --count HEAD }
      - { request: how many commits are there, command: git rev-list --count HEAD }

  # Plumbing and helpers whose names would draw everyday requests away from the commands that people mean.
  mergetool, difftool, merge-file, merge-index, merge-one-file, merge-tree, commit-tree, commit-graph*, checkout-index: { hidden: true }
  diff-files, diff-index, diff-tree, fetch-pack, send-pack, show-branch, show-index, mktag, fmt-merge-msg, whatchanged, annotate, stash save: { hidden: true }

  # Starting
  init:
    effects: [writes]
    phrases: [new repository, new repo, create repository, create repo, initialize, initialise, start repository]
    arguments:
      directory: { kind: folder }
      --bare: { cues: [bare] }
      --initial-branch: { kind: name, cues: [branch _, _ branch, branch named _, branch called _] }
      --template: { kind: folder, runs_program: true }
  clone:
    effects: [writes, network]
    phrases: [clone, download repository, download repo, copy repository]
    arguments:
      repo: { kind: url }
      dir: { kind: folder, role: output, cues: [into _, folder _, directory _] }
      --depth: { kind: int, cues: [depth _, last _, _ commits] }
      --branch: { kind: name, cues: [branch _, _ branch, tag _] }
      --recurse-submodules: { cues: [submodules] }
      # Both can bring in a hook that the clone then runs.
      --config, --template: { runs_program: true }
    examples:
      - { request: shallow clone https://example.com/app.git, command: git clone --depth 1 https://example.com/app.git }
      - { request: clone https://example.com/app.git without history, command: git clone --depth 1 https://example.com/app.git }
  config:
    effects: [reads]
    phrases: [config, configuration, settings, configure]
    positionals: { name: "?", value: "?", value-pattern: "?" }
    declares:
      --global, --local, --system, -l --list, --show-origin, --get, --get-all, --get-regexp: 0
      --add, --unset, --unset-all: 0
    cases:
      # Any other setting may name a program that the next git command runs.
      - with: [value]
        not_matching: { name: [user.name, user.email, "init.default[bB]ranch", pull.rebase, pull.ff, push.default, core.autocrlf, color.*] }
        effects: [unknown]
    arguments:
      value: { effects: [writes] }
      --add, --replace-all, --rename-section: { effects: [writes] }
      --unset, --unset-all, --remove-section: { effects: [writes, destructive] }
      --edit: { effects: [writes], runs_program: true }
      --global: { cues: [global, globally, all repositories, everywhere] }
    examples:
      - { request: set my user name, command: git config --global user.name <name> }
      - { request: set my email to ada@example.com, command: git config --global user.email ada@example.com }
      - { request: show my settings, command: git config --list }
      - { request: list the configuration, command: git config --list }
  config get, config list: { effects: [reads] }
  config set, config edit: { effects: [writes], runs_program: true }
  config rename-section: { effects: [writes] }
  config unset, config remove-section: { effects: [writes, destructive] }

  # Looking
  status:
    effects: [reads]
    phrases: [status, list untracked, show untracked, files changed, modified files, untracked files, working tree state]
    arguments:
      --short: { cues: [short, brief, compact, concise] }
      --ignored: { cues: [ignored] }
    examples:
      - { request: what have I changed, command: git status }
  log:
    effects: [reads]
    declares: { --follow: 0 }
    phrases: [log, history, commits by, all commits, show commits, list commits, recent commits, find commits, search commits]
    arguments:
      path: { kind: path }
      --oneline: { cues: [one line, oneline, single line, compact, brief] }
      --graph: { cues: [graph, tree] }
      --all: { cues: [all branches, every branch] }
      --author: { kind: name, cues: [author _, by _, authored by _] }
      --since: { cues: [since _, after _, newer than _] }
      --until: { cues: [until _, before _, older than _] }
      --grep: { kind: regex, cues: [message _, mention _, message contains _, about _] }
      --patch: { cues: [patch, diffs, with changes] }
      --stat: { cues: [stats, statistics, diffstat] }
      --follow: { cues: [follow, across renames] }
      --reverse: { cues: [reverse, oldest first] }
    examples:
      - { request: show the last 5 commits, command: git log -n 5 }
      - { request: list the 5 most recent commits, command: git log -n 5 }
      - { request: show the last 5 commits one line each, command: git log --oneline -n 5 }
      - { request: show the commits of the last week, command: git log --since=1.week }
      - { request: which commits have not been pushed, command: "git log '@{upstream}..HEAD'" }
      - { request: show unpushed commits, command: "git log '@{upstream}..HEAD'" }
      - { request: show commits with the message "fix the parser", command: git log --grep "fix the parser" }
      - { request: find commits with the message "fix the parser", command: git log --grep "fix the parser" }
      - { request: list commits with the message "fix the parser", command: git log --grep "fix the parser" }
  show:
    effects: [reads]
    phrases: [commit details, inspect commit, commit contents]
    examples:
      - { request: show the last commit, command: git show HEAD }
      - { request: what changed in the last commit, command: git show HEAD }
  diff:
    effects: [reads]
    declares: { "--cached --staged, --check, --quiet, --exit-code, --no-index": 0 }
    positionals: { commit: "?", path: "*" }
    phrases: [diff, difference, compare, show changes, unstaged changes, uncommitted changes, staged changes]
    arguments:
      path: { kind: path }
      --cached: { cues: [staged, cached] }
      --name-only: { cues: [only names, names only, file names, filenames] }
      --stat: { cues: [stats, statistics, diffstat, summary] }
      --ignore-all-space: { cues: [ignore whitespace, no whitespace] }
      --word-diff: { cues: [word diff, word by word, word level] }
    examples:
      - { request: show what is staged, command: git diff --cached }
      - { request: list the files with conflicts, command: git diff --name-only --diff-filter=U }
  blame:
    effects: [reads]
    phrases: [blame, who changed, who wrote, who edited, who modified, line author]
    arguments:
      file: { kind: file, role: input }
  grep:
    effects: [reads]
    phrases: [grep, search tracked files, search code, search repository, search text]
    arguments:
      pattern: { kind: regex, cues: [for _, containing _] }
      --ignore-case: { cues: [ignore case, case insensitive, any case] }
      --line-number: { cues: [line numbers] }
  shortlog:
    effects: [reads]
    phrases: [contributors, commits per author]
    examples:
      - { request: count commits per author, command: git shortlog -sn HEAD }
      - { request: list the contributors, command: git shortlog -sn HEAD }
  describe: { effects: [reads], phrases: [nearest tag, closest tag], examples: [{ request: show the latest tag, command: git describe --tags --abbrev=0 }] }
  ls-files: { effects: [reads], phrases: [list tracked files, tracked files] }
  ls-remote: { effects: [network], phrases: [remote refs, remote references] }
  reflog, reflog show, reflog list, reflog exists: { effects: [reads] }
  # A subcommand that the manifest lacks would be read as the positional.
  reflog: { phrases: [reflog, lost commits, head movements], arguments: { ref: { effects: [unknown] } } }

  # Recording
  add:
    effects: [writes]
    positionals: { pathspec: "*" }
    phrases: [add, stage, stage file, stage changes, add file, start tracking]
    arguments:
      pathspec: { kind: path }
      --all: { cues: [all, everything] }
      --update: { cues: [only tracked, already tracked] }
      --patch: { cues: [hunks, patch, parts, partially] }
      # It only lets ignored files be staged.
      --force: { effects: [], cues: [force, even ignored, although ignored] }
  commit:
    effects: [writes]
    phrases: [commit, commit changes, commit message, commit everything, commit all, make commit, record changes, amend]
    arguments:
      --message: { kind: text, cues: [message, saying _, msg _] }
      --all: { cues: [all, everything] }
      --amend: { effects: [destructive], cues: [amend] }
      --signoff: { cues: [sign off, signoff] }
      --allow-empty: { cues: [empty commit] }
      --file: { kind: file, role: input }
    examples:
      - { request: change the last commit message, command: git commit --amend -m <message> }
      - { request: reword my last commit, command: git commit --amend -m <message> }
      - { request: commit with the message "fix the parser", command: git commit -m "fix the parser" }
      - { request: commit everything with the message "fix the parser", command: git commit -a -m "fix the parser" }
      - { request: commit all changes with the message "fix the parser", command: git commit -a -m "fix the parser" }
      - { request: change the last commit message to "fix the parser", command: git commit --amend -m "fix the parser" }
      - { request: add the staged changes to the last commit, command: git commit --amend --no-edit }
      - { request: amend the last commit without changing the message, command: git commit --amend --no-edit }
  mv:
    effects: [writes]
    destroys_by_replacing: true
    phrases: [move file, rename file]
    arguments:
      source: { kind: path, role: input, fate: moved }
      destination: { kind: path, role: output, cues: [to _, into _] }
      --force: { effects: [destructive] }
  rm:
    effects: [writes, destructive]
    phrases: [remove file, delete file, stop tracking]
    arguments:
      --cached: { cues: [stop tracking, keep file, keep disk, keep locally, from index] }
      -r: { cues: [recursively, folder, directory] }

  # Going back
  reset:
    effects: [writes]
    phrases: [reset, undo commit, uncommit]
    arguments:
      --soft: { cues: [soft, keep staged] }
      --hard: { effects: [destructive], cues: [hard] }
      --merge, --patch: { effects: [destructive] }
    examples:
      - { request: undo my last commit but keep the changes, command: git reset --soft HEAD~1 }
      - { request: undo the last commit, command: git reset --soft HEAD~1 }
      - { request: take back the last commit and keep my work, command: git reset --soft HEAD~1 }
      - { request: undo the last commit and discard the changes, command: git reset --hard HEAD~1 }
      - { request: throw away the last commit, command: git reset --hard HEAD~1 }
      - { request: discard all uncommitted changes, command: git reset --hard HEAD }
      - { request: throw away all local changes, command: git reset --hard HEAD }
      - { request: unstage everything, command: git reset }
      - { request: unstage all files, command: git reset }
  restore:
    # With --staged alone it spares the files, but it can still drop a staged version that no file has.
    effects: [writes, destructive]
    phrases: [restore, discard changes, unstage, undo changes, undo edits]
    arguments:
      file: { kind: path }
      --staged: { cues: [unstage, staged, from index] }
      --source: { kind: name, cues: [from _, source _] }
  revert:
    effects: [writes]
    phrases: [revert, reverse commit, back out]
    examples:
      - { request: revert the last commit, command: git revert HEAD }
  clean:
    effects: [writes, destructive]
    phrases: [clean, remove untracked, delete untracked]
    arguments:
      --dry-run: { cues: [dry run, preview] }
      -d: { effects: [], cues: [directories, folders] }
      --force, -x, -X: { effects: [] }
    examples:
      - { request: delete untracked files, command: git clean -f }
      - { request: remove untracked files, command: git clean -f }
      - { request: remove untracked files and directories, command: git clean -fd }
      - { request: delete untracked files and folders, command: git clean -fd }
  stash, stash apply, stash branch, stash create, stash pop, stash push, stash save, stash store: { effects: [writes] }
  stash, stash push:
    arguments:
      --message: { kind: text, cues: [message, named _, called _] }
      --include-untracked: { cues: [untracked, new files] }
  stash: { phrases: [stash, stash changes, stash work, shelve, set aside, put aside] }
  stash pop: { phrases: [pop stash, unstash, restore stash, bring back stash] }
  stash apply: { phrases: [apply stash, reapply stash] }
  stash list: { effects: [reads], phrases: [list stashes, all stashes], examples: [{ request: show my stashes, command: git stash list }] }
  stash show: { effects: [reads], phrases: [stash contents, inspect stash] }
  stash drop: { effects: [writes, destructive], phrases: [drop stash, delete stash, remove stash] }
  stash clear: { effects: [writes, destructive], phrases: [clear stashes, delete all stashes, remove all stashes, drop all stashes] }

  # Branches and tags
  branch:
    effects: [reads]
    cases: [{ with: [branch-name], effects: [writes] }]
    phrases: [list branches, show branches, create branch, new branch, delete branch, remove branch, rename branch, current branch]
    arguments:
      branch-name: { kind: name, cues: [branch _, called _, named _, _ branch] }
      start-point: { effects: [writes] }
      --set-upstream-to, --unset-upstream, --edit-description, --copy: { effects: [writes] }
      --move: { effects: [writes], cues: [rename] }
      --delete: { effects: [writes, destructive], cues: [delete, remove] }
      -D: { effects: [writes, destructive], cues: [force delete, force remove, delete unmerged] }
      -M, -C, --force: { effects: [writes, destructive] }
      --all: { cues: [all, local and remote] }
      --remotes: { cues: [remote] }
      --merged: { nargs: "?" }
      --show-current: { cues: [show current, print current, current name] }
    examples:
      - { request: which branch am I on, command: git branch --show-current }
      - { request: what is the current branch, command: git branch --show-current }
  switch:
    effects: [writes]
    phrases: [switch, switch branch, change branch, create switch]
    arguments:
      branch: { kind: name, cues: [to _, branch _, _ branch] }
      --create: { kind: name, cues: [create, new branch] }
      --force, --force-create, --discard-changes: { effects: [destructive] }
    examples:
      - { request: go back to the previous branch, command: git switch - }
      - { request: switch to the previous branch, command: git switch - }
  checkout:
    effects: [writes]
    phrases: [checkout, check out]
    arguments:
      # git takes the first word for a path if no branch has that name, and then discards the path's changes.
      branch: { kind: name, effects: [destructive] }
      file: { kind: path, effects: [destructive] }
      -b: { kind: name, cues: [new branch, create] }
      -B, --force, --ours, --theirs, --patch, --merge, --conflict, --pathspec-from-file: { effects: [destructive] }
  merge:
    effects: [writes]
    phrases: [merge, merge branch, combine branches]
    arguments:
      commit: { kind: name, cues: [merge _, branch _, _ branch] }
      --squash: { cues: [squash] }
      --message: { kind: text, cues: [message] }
  rebase:
    effects: [writes]
    phrases: [rebase, replay commits]
    arguments:
      upstream: { kind: name, cues: [onto _, on _, top of _] }
      --interactive: { cues: [interactive, interactively] }
      --force-rebase: { effects: [] }
  cherry-pick: { effects: [writes], phrases: [cherry pick, apply commit, copy commit] }
  am: { effects: [writes], phrases: [apply mailbox, apply emailed patch], arguments: { mbox: { kind: path, role: input } } }
  merge, rebase, cherry-pick, revert, am:
    arguments:
      # Both throw away the conflict resolutions made so far.
      --abort: { effects: [destructive], cues: [abort, cancel, abandon] }
      --skip: { effects: [destructive] }
      --continue: { cues: [continue, resume, carry on] }
  cherry-pick, revert: { arguments: { commit: { nargs: "*" } } }
  tag:
    effects: [reads]
    cases: [{ with: [tagname], effects: [writes] }]
    positionals: { tagname: "*" }
    phrases: [tag, list tags, create tag, delete tag, tag release]
    arguments:
      tagname: { kind: name, cues: [tag _, as _, called _, named _] }
      --annotate: { cues: [annotated] }
      --message: { kind: text, cues: [message] }
      --delete: { effects: [writes, destructive], cues: [delete, remove] }
      --force: { effects: [writes, destructive] }
    examples:
      - { request: list the tags, command: "git tag --list '*'" }
      - { request: show all tags, command: "git tag --list '*'" }
  worktree, worktree list: { effects: [reads], arguments: { --verbose: { effects: [] } } }
  worktree add, worktree lock, worktree unlock, worktree move, worktree repair: { effects: [writes] }
  worktree add: { phrases: [add worktree, new worktree, create worktree], arguments: { path: { kind: folder }, -B: { effects: [destructive] } } }
  worktree remove, worktree prune: { effects: [writes, destructive] }
  bisect, bisect bad, bisect good, bisect next, bisect replay, bisect reset, bisect skip, bisect start: { effects: [writes] }
  bisect log, bisect terms: { effects: [reads] }
  bisect run: { effects: [writes], runs_program: true }
  notes, notes list, notes show, notes get-ref, sparse-checkout list, sparse-checkout check-rules: { effects: [reads] }
  # A subcommand that the manifest lacks would be read as this positional.
  notes: { arguments: { object: { effects: [unknown] } } }
  notes add, notes append, notes copy, notes edit, notes merge, sparse-checkout add, sparse-checkout disable: { effects: [writes] }
  # Ignored files in the folders that are left out get deleted.
  sparse-checkout init, sparse-checkout set, sparse-checkout reapply: { effects: [writes, destructive] }

  # Sharing
  fetch, pull:
    arguments:
      # Each can move a local branch or tag to where it loses commits.
      refspec: { destructive_values: ["+*"] }
      --refmap, --force, --prune, --prune-tags, --update-head-ok, --stdin: { effects: [destructive] }
  fetch:
    effects: [writes, network]
    phrases: [fetch, download changes]
    arguments:
      --all: { cues: [all remotes, every remote] }
      --prune: { effects: [destructive], cues: [prune, stale, deleted branches] }
      --tags: { cues: [tags] }
  pull:
    effects: [writes, network]
    phrases: [pull, latest changes, update from remote]
    arguments:
      --rebase: { cues: [rebase] }
  push:
    effects: [network]
    uploads: [{ to_address: [repository, --repo] }]
    phrases: [push, upload commits, publish branch, send commits, delete remote branch]
    arguments:
      refspec: { destructive_values: [":*", "+*"] }
      --force: { effects: [destructive], cues: [force, forcibly] }
      --force-with-lease: { effects: [destructive], cues: [lease, safely force, force safely] }
      --delete: { effects: [destructive], cues: [delete, remove] }
      --mirror, --prune: { effects: [destructive] }
      --set-upstream: { effects: [writes], cues: [upstream, track] }
      --tags: { cues: [tags] }
    examples:
      - { request: push this branch and set the upstream, command: git push -u origin HEAD }
      - { request: publish the current branch, command: git push -u origin HEAD }
  fetch, pull, push:
    arguments:
      repository: { kind: name, cues: [remote _, from _, to _], values: { origin: [] } }
      refspec: { kind: name, cues: [branch _, _ branch] }
  # Its refs can force or delete as a push's do, and may come from its input.
  send-pack, http-push: { effects: [network, destructive] }
  remote:
    effects: [reads]
    phrases: [list remotes, show remotes]
    arguments:
      --verbose: { cues: [urls, addresses, verbose] }
  remote get-url: { effects: [reads], phrases: [remote url] }
  remote show: { effects: [network] }
  remote update, remote set-head: { effects: [writes, network] }
  remote rename, remote set-branches: { effects: [writes] }
  remote add: { effects: [writes], phrases: [add remote, new remote], arguments: { name: { kind: name }, url: { kind: url }, -f: { effects: [network] } } }
  # A mirror makes later plain fetches and pushes force and delete.
  remote add*: { arguments: { --mirror: { effects: [destructive] } } }
  remote set-url: { effects: [writes], phrases: [change url, set url, point remote], arguments: { name: { kind: name }, newurl: { kind: url } } }
  remote remove: { effects: [writes, destructive], phrases: [remove remote, delete remote] }
  remote prune: { effects: [writes, network, destructive] }
  submodule, submodule status, submodule summary: { effects: [reads] }
  submodule init, submodule sync, submodule set-url, submodule set-branch, submodule absorbgitdirs: { effects: [writes] }
  submodule add: { effects: [writes, network], phrases: [add submodule], arguments: { repository: { kind: url } } }
  submodule update:
    effects: [writes, network]
    phrases: [update submodules]
    examples:
      - { request: download all submodules, command: git submodule update --init --recursive }
  submodule deinit: { effects: [writes, destructive] }
  submodule foreach: { effects: [unknown], runs_program: true }
  apply:
    # A patch can delete a file or replace its uncommitted content.
    effects: [writes, destructive]
    phrases: [apply patch, apply diff]
    arguments:
      patch: { kind: file, role: input }
      --build-fake-ancestor: { kind: file, role: output }
  format-patch: { effects: [writes], declares: { -NUM: 0 }, phrases: [create patch, export patches], arguments: { --output-directory: { kind: folder, role: output } } }
  archive:
    effects: [reads]
    phrases: [archive, export snapshot]
    arguments:
      --remote: { effects: [network] }
    examples:
      - { request: export the repository to code.zip, command: git archive -o code.zip HEAD }
