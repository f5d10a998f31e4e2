# How people ask for the memory commands. Their effects are in _own.yaml.
commands:
  memory *:
    topics: [remember|memorize|proposal|fact|decision|preference|<mhexid>|<phexid>, "scope|checkpoint?"]
    arguments:
      --scope: { kind: name, shapes: ["organization:*", "department:*", "repository:*", "user:*"], cues: [scope _, scoped to _, _ scope] }
      --offset: { cues: [skip|skipping|offset _, skip|skipping|after|past first _] }
  memory add, memory search, memory list, memory edit:
    topics: ["record|rule|note|feedback?"]
    arguments:
      --kind:
        kind: choice
        values:
          decision: [decision]
          rule: [rule]
          feedback: [feedback]
          reference: [as|kind|only reference, reference memories|records|notes|kind]
          user: [preference, kind user, user memories|records|kind]
          project: [kind project, project memories|records|kind]
  memory show, memory forget, memory restore, memory promote, memory status, memory import, memory export:
    topics: ["record?"]
  memory add, memory edit:
    arguments:
      --title: { kind: text, cues: [titled|title|retitle|rename|headline, call|name it _, title|retitle|rename to|as _] }
      --tag: { kind: name, cues: [tag|tagged|label|labelled|labeled _, tag|tagged|label it|with _, tag it with _, _ tag] }
      --evidence: { shapes: ["http*://*"], cues: [evidence|citing|cite|proof, source _, based on _, backed by _] }
      --propose: { cues: [propose|proposal|suggest|suggestion, for|pending|needs review|approval, someone review|approve, have|get|be reviewed, review|approval first, no approve] }
  memory add:
    phrases:
      - remember|memorize|memorise
      - note|log|noting that
      - keep|bear in mind
      - make|take|add|save|leave note
      - note for|to future|later|self
      - jot|note down
      - no forget
      - for future reference
      - from now on
      - write|put this|that down
      - for the record
      - worth remembering|noting
      - commit to memory
      - file away
      - fyi
      - record that <quotation>|we|our|the|i|all
      - save|store|record|note this|that for later|future
      - save-this|store-this|note-this|record-this
    intents:
      - add|save|store|keep|put|create|new|capture|propose|suggest
      - record this|it|down
      - record|log|note decision|rule|fact|preference|feedback|<quotation>
      - add|save|store|put|write|commit|stick in|to|into memory
      - as decision|rule|fact|preference|feedback|reference|memory
      - teach
      - temporary|short-term|quick|new memory|note
      - "record that?"
      - "note?"
      - "<quotation>|decision|rule|preference|feedback?"
    arguments:
      text:
        kind: sentence
        cues:
          - remember|memorize|memorise|mind _
          - remember|memorize|memorise|note|mind|memory|record|down|fact|decision|rule|preference|feedback|propose|store|save|log|reference that|saying _
          - remember|note to _
          - no forget _
          - no forget that _
          - from now on _
          - future reference _
          - _ remember|memorize|note|save that|this|it
      --ttl:
        type: str
        kind: span
        shapes: ["[0-9]m", "[0-9][0-9]m", "[0-9][0-9][0-9]m", "[0-9]w"]
        cues: [ttl|expire|expiring|expiry|temporarily|short-term, only|just|keep for _, for next _, <quotation> for _, remember|memory|note for _, forget|drop after|in _]
      more, --idempotency-key, --json: { hidden: true }
  memory search:
    topics: ["saved|stored|noted|recorded|decided|known?"]
    phrases:
      - what|anything we|you|i know|remember|recall|decide|decided|agree|agreed|learned about|on|regarding
      - do|did we|you|i remember|recall|decide|agree
      - do we|you know about
      - what|anything|something known|remembered|noted|decided about|on|regarding
      - recall|remind-me
      - why did we
      - what our policy|convention|stance|rule|decision on|about|for
      - have|did we ever|already decide|discuss|note|record|write
      - what do you|we have on|about
      - write|wrote|written|noted down about|on
      - anything|something saved|stored|recorded|noted|written about|on
    intents:
      - search|find|look-up|lookup|query|look-for
      - memory|notes|records|facts|decisions|rules|remembered|saved|stored|anything|feedback|preferences about|regarding|mention|mentioning|concerning|related
      - notes|records|facts|decisions|rules|remembered|saved|stored|anything|feedback|any-memories|in-memory on
      - check|ask|consult memory
      - memory say|have|know about|on
      - decision|rule on|for|about
      - dig|hunt
      - anything|something in memory
      - memory for
      - hits|results|matches
      - "about|regarding|<quotation>?"
    arguments:
      query:
        kind: sentence
        cues:
          - about|regarding|concerning|mention|mentioning|recall|lookup _
          - look up|for _
          - related|relating to _
          - hits|results|matches for _
          - search|notes|records|facts|decisions|rules|feedback|preferences|any-memories|in-memory for|on _
          - memory for _
          - decide|agree|remembered|known|know|saved|stored|anything|have on _
          - do you|we remember|know _
          - remind me _
          - for _
      --limit: { cues: [best|top _, _ memories|memory|records] }
      more: { hidden: true }
  memory context:
    intents:
      - context|briefing|brief|prime
      - relevant|bear task
      - prompt text|block
      - token budget
      - under|within|max|budget|fit|limit tokens
      - assemble|gather|compile|collect|prepare for
      - "tokens|relevant?"
      - "prompt|preamble|pack|bundle?"
    phrases:
      - context for task|prompt|<quotation>
      - agent|model|llm know before|for
      - background|briefing|context for agent
    arguments:
      task: { kind: sentence, cues: [context|relevant|briefing for|to|on|about _, task _] }
      --max-tokens: { cues: [_ tokens, budget, tokens] }
      --short-term: { cues: [short-term|checkpoints|temporary] }
  memory list:
    phrases:
      - everything|what|all you|we remembered|memorized
      - what have|did forgotten|archived
      - what|everything you remember
    intents:
      - list|browse|enumerate
      - saved|stored|recorded|expired|archived|forgotten|recent|newest|latest memories|records|rules|decisions|facts|notes
      - show|see|view|display|which|what records|rules|decisions|facts|notes|preferences|feedback
      - memories|records|rules|decisions|facts|notes|preferences saved|stored|recorded|expired|archived|forgotten
      - page|next memories|records
      - contents|inventory
      - a list of
      - "show|all|see|view|display|last|which|what|our|my memories|records|rules|decisions|facts|notes|preferences?"
      - "everything|memories?"
      - "what in memory?"
    arguments:
      --status: { kind: choice, values: { active: [only active], archived: [archived|forgotten|forgot|deleted], expired: [expired|lapsed] } }
      --limit: { cues: [_ memories|records|rules|decisions|facts|notes|most|newest|latest] }
  memory show, memory edit:
    arguments:
      id: { kind: id, shapes: [<mhexid>] }
  memory show:
    intents:
      - show|open|view|display|see|read|print|look|details|history|revisions|full|inspect|say|pull-up <mhexid>
      - <mhexid> say|history|details|full|revision
      - show record
      - what is|in <mhexid>
      - who wrote|added|changed
      - old|earlier|previous version
      - how changed|evolved
      - over time
      - what changed
      - "<mhexid>|history|revision?"
    arguments:
      id: { shapes: [<mhexid>, <phexid>] }
      --revision: { cues: [revision|rev|version _, _ revision|version] }
  memory review:
    topics: ["approve|approval|suggestion|suggested|proposed?"]
    phrases:
      - waiting|pending|needs|awaiting|queued review|approval
      - review queue|inbox
      - what agents proposed
      - anything|something|what|things to approve|review
      - agents suggested|proposed
      - need|needs my approval|review|sign-off
      - what agents suggested|proposed
    intents:
      - pending|waiting|awaiting|queue|unreviewed|outstanding
      - list|show|which|what|any|all|see|review|open|accepted|rejected|approved proposals|proposed|suggestions
      - proposals we|i|were|been|got accepted|rejected|approved|declined|turned
      - diff|review|look|what|preview <phexid>
      - <phexid> change|diff|propose
      - to approve|review
      - inbox|backlog
      - inspect|examine|check|compare <phexid>
      - unapproved|not-yet-approved|undecided
      - no approved|reviewed yet
      - "review|proposals|<phexid>?"
    arguments:
      id: { kind: id, shapes: [<phexid>] }
      --status: { kind: choice, values: { pending: [status pending], accepted: [accepted|approved proposals|ones, we|i|were|been|got|already|status accepted|approved], rejected: [rejected|declined|turned-down|refused] } }
  memory accept, memory reject:
    arguments:
      ids: { kind: id, shapes: [<phexid>] }
  memory accept:
    intents:
      - accept|approve|lgtm|sign-off|green-light|greenlight
      - accept|approve|ok|okay|yes|take|apply|merge|confirm|keep|ahead <phexid>
      - <phexid> good|fine|ok|okay|right|correct|accept|approve
      - go ahead|with
      - thumbs up
      - agree|ratify|admit
      - let in|through
      - "ship|good|fine|yes|ok|okay?"
  memory reject:
    intents:
      - reject|decline|refuse|deny|veto|turn-down
      - reject|decline|refuse|deny|veto|turn-down|discard|dismiss|drop|throw|toss|bin|no|nope|delete <phexid>
      - <phexid> wrong|bad|incorrect|false|duplicate|reject
      - no accept|approve
      - no want|like|need|good|right|correct|true|keep|agree
      - thumbs down
      - say no
      - get rid
      - omit|scrap|kill|trash|disagree|nix
      - nonsense|junk|spam|rubbish|garbage|useless
      - "wrong|bad?"
    arguments:
      --reason: { kind: sentence, cues: [because|reason|since|saying _] }
  memory edit:
    needs:
      - { any: [--body, --title, --kind, --scope, --tag, --evidence], advice: ask }
    intents:
      - edit|correct|change|update|amend|fix|reword|rewrite|revise|retitle|rename|retag|modify|reclassify
      - tag|set|move|mark|replace|add <mhexid>
      - <mhexid> should
      - make <mhexid> rule|decision|preference|reference|feedback
      - typo
      - "<mhexid>?"
    arguments:
      --body: { kind: sentence, cues: [text|body|wording|content, say|read _, <mhexid> to _, replace|update <mhexid> with _] }
      --title: { kind: sentence, cues: [retitle|rename|title <mhexid> to|as _, title of <mhexid> to _, <mhexid> title to _] }
      --tag: { cues: [tag|label <mhexid> with|as _, tag|label <mhexid> _] }
      --reason: { kind: sentence, cues: [reason|because _] }
      --revision: { cues: [revision _] }
  memory forget, memory restore, memory promote:
    arguments:
      ids: { kind: id, shapes: [<mhexid>] }
  memory forget:
    intents:
      - forget|archive|delete|remove|erase|drop|retire|discard|purge|omit|scrap|trash
      - stop remembering|recalling
      - obsolete|outdated|stale|out-of-date
      - no true|valid|relevant|need|needed|apply|applies|accurate|correct|want
      - throw|toss away|out
      - take out
      - wipe|kill|expire
      - "wrong?"
  memory erase:
    arguments:
      id: { kind: id, shapes: [<mhexid>, <phexid>] }
    intents:
      - erase|purge|delete|remove|wipe permanently|forever|irreversibly
      - permanently|irreversibly erase|purge|delete|remove|wipe
      - erase|purge|delete|remove|wipe for good
  memory restore:
    intents:
      - restore|unarchive|undelete|unforget|recover|revive|reinstate|reactivate|resurrect|un-archive
      - bring|put|get|want back
      - <mhexid> back
      - undo forget|forgetting|archiving
      - by mistake|accident
      - accidentally|mistakenly archived|forgot|deleted|removed
      - un-forget|un-delete|undo|retrieve|renew
      - out of archive
      - need again
      - no should forgotten|archived
      - active again
      - "back?"
  memory promote:
    intents:
      - promote|permanent|permanently|forever|long-term|for-good|indefinitely
      - no expire
      - no expire|lapse|disappear|temporary
      - stick|pin|persist|durable|lasting|upgrade
      - stop expiring
      - remove|drop expiry|ttl
      - keep around
      - stay|remain|keep forever|permanently|always|longer
      - no longer temporary|short-term
      - "keep?"
  memory scopes:
    phrases: [list|which|what|show|all scopes]
    intents: [scopes exist|available|have, "scopes?"]
  memory scopes add:
    phrases: [add|new|create|make|register|define|label scope]
    arguments:
      scope: { kind: name, shapes: ["*:*"], cues: [scope _] }
      label: { kind: text, cues: [label|labelled|labeled|called|named] }
  memory status:
    intents:
      - status|stats|statistics|health|count|size
      - how many|big|large
      - where stored|kept|live|database|db|located
      - which|what backend|database
      - how full|much|doing
      - overview|summary|totals|info|state
      - number of
      - which|what file|store
      - where memory
      - sqlite|postgres|postgresql|backend
  memory import:
    intents:
      - import|load|ingest|bulk|seed
      - read|bring|pull|add from|into
      - bring in
      - "add|read|take|feed|slurp|turn|restore|upload|memories|records?"
    arguments:
      files: { kind: path, role: input, formats: [jsonl, md] }
      --approve: { cues: [approve|pre-approved|auto-approve|accept|trusted, no review|proposals, straight in|away] }
  memory export:
    phrases: [approved records|memories to|as]
    intents:
      - export|dump
      - write|save memories|records out|to|as|into
      - as|in|to jsonl|markdown|md
      - download|extract
      - to file|folder
      - save|write|put all|every|approved memories|records
      - "jsonl|markdown?"
      - "save|write?"
    needs:
      - { any: [--output], advice: allow }
    arguments:
      --output: { kind: path, role: output, formats: [jsonl], cues: [to|into|in|under _] }
      --format: { kind: choice, values: { markdown: [markdown|md], jsonl: [format jsonl] } }
  memory backup:
    intents:
      - backup|back-up|snapshot
      - copy database|db
      - safety|safe copy
      - copy of
      - copy memory
      - archive whole|entire
      - save database|db
      - clone|duplicate
    arguments:
      file: { kind: path, role: output, formats: [db, sqlite, sqlite3, bak] }
      --output: { hidden: true }
  memory embed:
    phrases: [embeddings, missing|compute|backfill|fill|generate embeddings]
    intents:
      - embed|re-embed|vectorize|vectors
      - no vectors|embeddings
      - compute|missing vectors
      - semantic index|search work|ready
      - lack|lacking|without|need embeddings|vectors
  memory jobs:
    topics: [embedding job]
    intents:
      - jobs
      - background jobs|tasks|work
      - list|show|which|what|any jobs
      - jobs queue|queued|stuck|waiting|failed
      - job queue
  memory jobs run:
    intents: [run|process|execute|drain|flush|work jobs, run|process due|pending|queued|background jobs]
  memory jobs retry:
    topics: [embedding job]
    intents:
      - retry|requeue|rerun|re-run|re-queue jobs
      - retry|requeue|rerun|re-run failed
      - jobs again
      - failed jobs again
      - another try|go|chance
      - try again
  memory jobs drop:
    intents: [drop|delete|cancel|remove|discard job]
  memory policy:
    phrases: [retention|gathering policy]
    intents:
      - policy|retention
      - how long kept|keep|retained
      - source|gathering rules
      - allowed|permitted gather|collect|keep|store
      - settings|configured|configuration|config
  memory policy set:
    intents: [set|change|update policy, "set|change|update|turn|switch|policy?"]
    arguments:
      settings: { kind: pair, cues: [set _] }
  memory policy allow:
    intents: [allow|let|permit gather|gathering|events|source]
  memory policy deny:
    intents: [deny|block|ban events|source]
  memory policy allow, memory policy deny, memory events send:
    arguments:
      source, --source: { kind: name, cues: [from|source _] }
      --type: { kind: name, cues: [type _] }
  memory policy remove:
    intents: [remove|delete|drop policy|source rule, remove|delete|drop rule policy]
    arguments:
      number: { cues: [rule|number _] }
  memory events:
    intents: [events|gathered, list|show|which|what|recent|last events]
  memory events send:
    intents: [send|submit|post|feed event]
    arguments:
      text: { kind: sentence, cues: [event that|saying _] }
  memory prompts:
    intents: [prompts|workflows, list|show|print|which|what prompts|workflows]
    arguments:
      name: { kind: name, cues: [_ prompt] }
      arguments: { hidden: true }
  memory serve:
    phrases: [review app|ui|site|web]
    intents:
      - serve
      - serve memory
      - start|run|launch|open|host|spin|bring|fire server|app|ui|web|api|dashboard
      - web app|ui|interface
      - in browser
      - listen|expose|gui|website|http|dashboard
      - review browser|app|ui|web
      - "server|browser|port?"
    arguments:
      --port: { cues: [port, on _] }
      --host: { kind: id, shapes: ["*.*.*.*"], cues: [host|bind|listen|address], values: { 0.0.0.0: [all interfaces] } }
      --allow-host: { hidden: true }
  memory token:
    phrases: [reader|writer|admin token]
    intents:
      - access|api|auth|bearer|server|read-only|write token
      - token for server
      - password|credential|secret server
      - "token?"
    arguments:
      role: { kind: choice, values: { reader: [reader|read], writer: [writer|write], admin: [admin|administrator] } }
      --new: { cues: [new|rotate|regenerate|reset|fresh] }
  memory views:
    intents:
      - views
      - list|show|which|what views
      - which|what|where mirror|mirrored|published|synced
      - which|what git|confluence folders|pages|repos
      - where published|mirrored|synced
  memory views add:
    intents: [add|create|new|set-up view, publish|mirror scope]
    arguments:
      scope: { kind: name, shapes: ["*:*"], cues: [scope _] }
      --git: { shapes: ["*.git", "git@*"], cues: [git|repo|repository] }
      --confluence: { kind: url, cues: [confluence] }
      --branch: { kind: name, cues: [branch _, _ branch] }
      --folder: { cues: [folder _] }
      --parent: { cues: [parent] }
  memory views remove:
    phrases: [stop syncing|mirroring view|scope]
    intents: [remove|delete|drop|disconnect view, stop syncing|mirroring|publishing]
    arguments:
      scope: { kind: name, shapes: ["*:*"], cues: [scope _] }
  memory sync:
    intents:
      - sync|synchronize|synchronise|resync
      - sync|synchronize|push|publish|pull|update|refresh views|confluence|git|edits
      - "push|publish|confluence?"
    arguments:
      scopes: { kind: id, shapes: ["*:*"] }
  memory issues:
    phrases: [sync issues|conflicts]
    intents: [conflicts|issues|problems|clashes, conflicts|issues|problems|errors|wrong sync]
    arguments:
      --all: { cues: [dismissed|settled|resolved, all issues|conflicts] }
  memory issues settle:
    phrases: [settle|dismiss|resolve sync issue|conflict]
    intents: [settle|dismiss|resolve issue|conflict]
    arguments:
      id: { kind: name, cues: [issue|conflict _] }
      choice: { kind: choice, values: { keep-memory: [keep memory|ours], keep-view: [keep view|theirs], dismiss: [dismiss|ignore] } }
  memory migrate:
    intents: [migrate, move|switch to postgres|postgresql|sqlite]
