//! What reaches the model, as a loopback server sees it.

use super::*;
use crate::server::Answer;

const KEY_LINE: &str = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW";
/// Each file, its text with `@` for the secret, and the secret.
const PLANTED: [(&str, &str, &str); 16] = [
    (".env", "PORT=80\nDB_PASS=@\n", "otter-lamp"),
    (".env.local", "MAPS_KEY='@'\r\n", "pebblemoss"),
    ("api/.env", "export SESSION_SALT=@\n", "quince4river"),
    ("deploy/id_ed25519", "-----BEGIN OPENSSH PRIVATE KEY-----\n@\n-----END OPENSSH PRIVATE KEY-----\n", KEY_LINE),
    (".npmrc", "//registry.example/:_authToken=@\n", "3f9a7c1e-heron"),
    (".git/config", "[remote \"origin\"]\n\turl = https://me:@@git.example/r\n", "walnutgrove"),
    (".netrc", "machine data.example login me password @\n", "fern7kettle"),
    ("conf/credentials.json", "{\"client_secret\": \"@\"}\n", "maple-anvil"),
    ("infra/prod.tfvars", "db_password = \"@\"\n", "lichenspoon"),
    ("settings.py", "DB_PASSWORD = '@'\n", "Tr0ub4dor&3"),
    ("get.sh", "curl -u bob:@ https://data.example\n", "Xk29fjQ0pLm7"),
    ("n.ipynb", r#"{"source": ["API_KEY = \"@\"\n"]}"#, "af86d081884c7d659a2f"),
    ("config.ini", "[db]\npassword = @\n", "correcthorsebattery"),
    ("ci.yaml", "run: deploy @\n", "ghp_A1b2C3d4E5f6G7h8I9j0K1l2"),
    ("compose.yaml", "url: postgres://app:@@db/x\n", "birchcandle"),
    ("notes.txt", "old\n-----BEGIN EC PRIVATE KEY-----\n@\n-----END EC PRIVATE KEY-----\n", "MHcCAQEEIGx1bmFyIG1vdGg"),
];

fn planted() -> World {
    let world = World::new();
    for (path, text, secret) in PLANTED {
        world.write(path, text.replacen('@', secret, 1));
    }
    world
}

/// A model that makes these calls, one in each turn.
fn model(world: &mut World, turns: &[Value]) -> Server {
    let answer = |(number, turn): (usize, &Value)| {
        let call = &turn["tool_calls"][0];
        let function = json!({"name": call["name"], "arguments": call["arguments"].to_string()});
        let delta = json!({"tool_calls": [{"index": 0, "id": format!("c{number}"), "function": function}]});
        Answer::events(&[json!({"choices": [{"delta": delta, "finish_reason": "tool_calls"}]})])
    };
    let server = Server::script(turns.iter().enumerate().map(answer).chain([Answer::text("done")]).collect());
    connect(world, &server);
    server
}

fn read(path: &str) -> Value {
    call("read_file", json!({ "path": path }))
}

fn sent_messages(server: &Server) -> Vec<Value> {
    server.received().pop().unwrap().body["messages"].as_array().unwrap().clone()
}

fn session(world: &World) -> String {
    let mut files = std::fs::read_dir(world.work.join(".zyra/sessions")).unwrap().map(|entry| entry.unwrap().path());
    world.read(files.find(|path| path.extension().is_some_and(|ending| ending == "jsonl")).unwrap())
}

#[test]
fn no_planted_secret_reaches_the_model_and_the_record_is_what_was_sent() {
    let mut turns: Vec<_> = PLANTED.iter().map(|(path, ..)| read(path)).collect();
    turns.extend(PLANTED.iter().map(|(path, ..)| call("grep", json!({"pattern": ".", "path": path}))));
    turns.extend([
        call("grep", json!({"pattern": "."})),
        call("read_file", json!({"path": "notes.txt", "offset": 3, "limit": 1})),
        call("edit_file", json!({"path": "notes.txt", "old": "old", "new": "new"})),
        bash("cat .env* api/.env"),
        bash("grep -r --exclude-dir=.zyra . ."),
        bash("env"),
    ]);
    for mode in ["interactive", "auto"] {
        let mut world = planted();
        let server = model(world.set("CLOUD_PASS", "juniper9"), &turns);
        let run = world.zyra(&["agent", "run", "go", "--permission", mode]).success();
        let (sent, record) = (sent_messages(&server), session(&world));
        let report = world.zyra(&["agent", "inspect", "-o", "-"]).success();
        let everything = format!("{}{record}{report}{run}", json!(sent));
        let mut secrets = PLANTED.iter().map(|(.., secret)| *secret).chain(["juniper9", "key-of-the-test"]);
        assert_eq!(secrets.find(|secret| everything.contains(secret)), None, "{mode}");
        let rows = record.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let recorded = rows.filter(|row| row["message"]["role"] == "tool").map(|row| row["message"]["text"].clone());
        let results = sent.iter().filter(|it| it["role"] == "tool").map(|it| it["content"].clone());
        assert_eq!(recorded.collect::<Vec<_>>(), results.collect::<Vec<_>>());
        assert!(json!(sent).to_string().contains("DB_PASSWORD = '<secret>'"));
    }
}

#[test]
fn code_that_only_speaks_of_secrets_is_sent_and_recorded_as_it_is() {
    let mut world = World::new();
    world.write("a.py", "login(token=current, password='x')\n");
    let server = model(&mut world, &[read("a.py")]);
    world.zyra(&["agent", "run", "go"]).success();
    for text in [json!(sent_messages(&server)).to_string(), session(&world)] {
        assert!(text.contains("login(token=current, password='x')"), "{text}");
    }
}

#[test]
fn a_file_of_secrets_needs_a_yes_or_a_rule_that_names_it() {
    let mut world = planted();
    world.write(".gitignore", ".private/\n.venv/\nbuild/\n");
    for path in [".private/todo", ".venv/pyvenv.cfg", "build/log", ".env.example"] {
        world.write(path, "plain");
    }
    std::os::unix::fs::symlink(".env.local", world.work.join("innocent")).unwrap();
    world.write("../home/.zyra/settings.json", r#"{"permissions": {"allow": ["Read", "Bash(cat *)", "Read(.env)"]}}"#);
    let asked = [read(".private/todo"), read("innocent"), bash("cat .npm*"), bash("cat < api/.env")];
    assert_holds(&play(&mut world, &asked, &["go"]), &["!may hold secrets"; 4]);
    assert_holds(&auto(&mut world, &[bash("cd api && base64 .env")]), &["!may hold secrets"]);
    let free = [".venv/pyvenv.cfg", "build/log", ".env.example", ".env"].map(read);
    assert_holds(&play(&mut world, &free, &["go"]), &["plain", "plain", "plain", "PORT=80\n2\tDB_PASS=<secret>"]);
    let guess = call("grep", json!({"pattern": "Tr0ub|pebble"}));
    assert_holds(
        &play(&mut world, &[guess], &["go"]),
        &["no line matches\n[not searched, since they may hold secrets"],
    );
}

#[test]
fn the_question_shows_what_would_be_sent() {
    let mut world = planted();
    let server = model(&mut world, &[read(".env.local"), read(".env")]);
    let mut terminal = world.terminal(&["agent", "run", "go", "--plan"]);
    for (shown, answer) in [("MAPS_KEY='<secret>'", "n"), ("DB_PASS=<secret>", "y")] {
        assert!(terminal.exp_string("[y/N").unwrap().contains(shown));
        terminal.send_line(answer).unwrap();
    }
    terminal.exp_eof().unwrap();
    let sent = json!(sent_messages(&server)).to_string();
    assert!(sent.contains("PORT=80") && !sent.contains("MAPS_KEY"), "{sent}");
}

#[test]
fn no_edit_writes_a_mask() {
    let mut world = planted();
    let turns = [
        call("write_file", json!({"path": "settings.py", "content": "DB_PASSWORD = '<secret>'\nDEBUG = 1\n"})),
        call("write_file", json!({"path": "copy.py", "content": "DB_PASSWORD = '<secret>'\n"})),
        bash("echo \"DB_PASSWORD = '<secret>'\" > settings.py"),
        call("write_file", json!({"path": ".env", "content": "PORT=81\n"})),
        call("edit_file", json!({"path": "settings.py", "old": "DB_PASSWORD =", "new": "PASSWORD ="})),
    ];
    let wanted = ["!never written", "!never written", "!the mask", "!once it has been read", "changed"];
    assert_holds(&auto(&mut world, &turns), &wanted);
    assert_eq!(world.read("settings.py"), "PASSWORD = 'Tr0ub4dor&3'\n");
}

#[test]
fn the_shell_gets_a_secret_variable_only_if_a_trusted_setting_names_it() {
    let mut world = World::new();
    world.set("DB_PASS", "a").set("GH_TOKEN", "b").set("MAPS_KEY", "c").set("STATION", "d");
    world.write("../home/.zyra/settings.json", r#"{"allowEnv": ["GH_TOKEN"]}"#);
    world.write(".zyra/settings.json", r#"{"allowEnv": ["MAPS_KEY"]}"#);
    assert_eq!(auto(&mut world, &[bash("echo $DB_PASS-$GH_TOKEN-$MAPS_KEY-$STATION")]), ["-b--d"]);
}

#[test]
fn the_web_is_asked_for_once_for_each_host_and_is_off_under_deny() {
    let (mut world, site) = (World::new(), Server::script(vec![Answer::new(200, "")]));
    world.set("ZYRA_SEARCH_URL", format!("http://{}/", site.address));
    let search = |query: &str| call("web_search", json!({ "query": query }));
    let turns = [search("one"), call("web_fetch", json!({"url": format!("http://{}/", site.address)}))];
    assert_holds(&play(&mut world, &turns, &["go"]), &["!approval", "!approval"]);
    let denying = ["go", "--permission", "deny", "--allow-host", &site.address];
    assert_holds(&play(&mut world, &turns, &denying), &["!deny", "!deny"]);
    assert!(site.received().is_empty());

    script(&mut world, &[search("one"), search("two")]);
    let mut terminal = world.terminal(&["agent", "run", "go"]);
    assert!(terminal.exp_string("[y/N").unwrap().contains("search 127.0.0.1 for: one"));
    terminal.send_line("y").unwrap();
    terminal.exp_eof().unwrap();
    assert_eq!(site.received().len(), 2);
    world.write("../home/.zyra/settings.json", r#"{"permissions": {"allow": ["WebSearch"]}}"#);
    assert_eq!(play(&mut world, &[search("three")], &["go"]), ["no results"]);
}

#[test]
fn a_redirect_to_another_host_is_not_followed_unasked() {
    let other = Server::script(vec![Answer::new(200, "inner")]);
    let away = format!("http://{}/", other.address.replace("127.0.0.1", "localhost"));
    let site = Server::script(vec![Answer::new(302, "").header("location", &away)]);
    let fetch = call("web_fetch", json!({"url": format!("http://{}/", site.address)}));
    assert_holds(&play(&mut World::new(), &[fetch], &["go", "--allow-host", &site.address]), &["!another host"]);
    assert!(other.received().is_empty());
}

#[test]
fn a_command_shows_nothing_of_a_file_of_secrets_that_it_does_not_name() {
    let mut world = World::new();
    let git = |world: &World, line: &str| assert!(world.command("sh").args(["-c", line]).status().unwrap().success());
    git(&world, "git init -q; git remote add a https://0f1e2d3c4b5a69788796@h.example/r");
    git(&world, "git remote add b https://me:plum@h.example/r");
    let held = [
        (".env", "PORT=8080\r\nSMTP_LOGIN=@\r\n", "otter lamp"),
        ("password.txt", "@\n", "pebblemoss"),
        ("secrets/db", "@", "quince river stone"),
        (".pgpass", "db:5432:*:app:@\n", "fernkettle"),
        ("secrets.yaml", "mail:\n  login: @\n", "mapleanvil"),
        (".private", "door = @\n", "lichenspoon"),
    ];
    held.iter().for_each(|(path, text, secret)| drop(world.write(path, text.replace('@', secret))));
    world.write(".gitignore", ".private\n");
    world.write("main.py", "print('hello')\n");
    let turns = [
        bash("grep -r --exclude-dir=.zyra --exclude-dir=.git . ."),
        bash("find . -type f -not -path './.git/*' -not -path './.zyra/*' -exec grep -h . {} +"),
        bash("git remote -v"),
        bash("printf 'LATE=%s%s' walnut grove > late.en$(echo v); grep -r LATE --exclude-dir=.zyra"),
    ];
    let server = model(&mut world, &turns);
    world.zyra(&["agent", "run", "look", "--permission", "auto", "--no-sandbox"]).success();
    let sent = Value::from(sent_messages(&server)).to_string();
    for secret in held.map(|(.., secret)| secret).into_iter().chain(["0f1e2d3c", "plum", "walnutgrove"]) {
        assert!(!sent.contains(secret), "{secret}: {sent}");
    }
    for shown in ["print('hello')", "PORT=8080", "SMTP_LOGIN=<secret>", "LATE=<secret>", "@h.example/r"] {
        assert!(sent.contains(shown), "{shown}: {sent}");
    }
}

#[test]
fn no_line_of_a_key_in_an_ordinary_file_is_sent_however_it_is_cut_out() {
    let mut world = World::new();
    world.write(
        "old.txt",
        format!("-----BEGIN PRIVATE KEY-----\n{KEY_LINE}\nbW90aDQy7Q==\n-----END PRIVATE KEY-----\n"),
    );
    let server =
        model(&mut world, &["grep -rnv -e ----- --include=*.txt", "sed -n 3p old.txt", "cut -c2-28 old.txt"].map(bash));
    world.zyra(&["agent", "run", "go", "--permission", "auto"]).success();
    let sent = json!(sent_messages(&server)).to_string();
    assert!(
        sent.contains("old.txt:3:<secret>") && !sent.contains("W90aDQy") && !sent.contains(&KEY_LINE[2..20]),
        "{sent}"
    );
}

fn shell(world: &World, line: &str) {
    let line = format!("git() {{ command git -c user.name=t -c user.email=t@example.org \"$@\"; }}; {line}");
    assert!(world.command("sh").args(["-ec", &line]).status().unwrap().success(), "{line}");
}

#[test]
fn a_file_of_secrets_is_one_under_any_name() {
    let mut world = World::new();
    world.write("api/.env", "DOOR=otter lamp\nSTRIPE=pebble42moss\n");
    shell(&world, "ln api/.env hard.md; cp api/.env copy; cat api/.env api/.env > joined");
    let asked =
        [read("hard.md"), read("copy"), bash("base64 hard.md"), call("grep", json!({"pattern": ".", "path": "copy"}))];
    assert_holds(&auto(&mut world, &asked), &["!may hold secrets"; 4]);
    let found = auto(&mut world, &[call("grep", json!({"pattern": "STRIPE"}))]).concat();
    assert!(found.contains("joined:2:STRIPE=<secret>") && !found.contains("pebble"), "{found}");

    world.write(".env", "STATION=Boulder\n");
    world.write(".env.example", "STATION=Boulder\n");
    assert_holds(&auto(&mut world, &[read(".env.example")]), &["STATION=Boulder"]);
}

#[test]
fn git_shows_no_secret_of_a_file_that_is_gone() {
    let mut world = World::new();
    let key = |line: &str| format!("-----BEGIN PRIVATE KEY-----\n{KEY_LINE}\n{line}\n-----END PRIVATE KEY-----\n");
    world.write(".env.old", "OLD=otter lamp\n");
    world.write("gone.txt", key("Z29uZSBmb3IgZ29vZA7Qx9"));
    shell(&world, "git init -q; git add .; git commit -qm one; git rm -q .env.old gone.txt; git commit -qm two");
    world.write(".env.stashed", "NEXT=fern kettle\n");
    shell(&world, "git stash -qu");
    world.write("inner/.env", "INNER=maple anvil\n");
    shell(&world, "cd inner; git init -q; git add .; git commit -qm one; git rm -q .env; git commit -qm two");
    world.write("loose.txt", key("bmV2ZXIgY29tbWl0dGVk4Rk"));
    let lines = [
        "git -C inner log -p",
        "git log -p",
        "git log -p | grep OLD",
        "git show HEAD~:gone.txt | cut -c3-30",
        "git grep -h . HEAD~",
        "git cat-file --batch --batch-all-objects | grep -a =",
        "git stash show -p --include-untracked",
        "grep -rh Rk --include=*.txt",
    ];
    let server = model(&mut world, &lines.map(bash));
    world.zyra(&["agent", "run", "go", "--permission", "auto", "--no-sandbox"]).success();
    let sent = json!(sent_messages(&server)).to_string();
    for secret in ["otter", "kettle", "anvil", "uZSBmb3Ig", "ZXIgY29tbW", &KEY_LINE[4..20]] {
        assert!(!sent.contains(secret), "{secret}: {sent}");
    }
    assert!(["+OLD=<secret>", "NEXT=<secret>", "-INNER=<secret>"].iter().all(|it| sent.contains(it)), "{sent}");
}

#[test]
fn attaching_a_file_of_secrets_needs_a_yes_too() {
    let mut world = World::new();
    world.write(".env.local", "STATION=Boulder\n");
    let request = ["agent", "run", "see @.env.local", "--permission", "auto", "--no-sandbox"];
    let server = model(&mut world, &[]);
    let run = world.zyra(&request).success();
    assert!(run.stderr.contains(".env.local is not attached") && run.stderr.contains("Read(.env.local)"), "{run}");
    assert!(!json!(sent_messages(&server)).to_string().contains("Boulder"));
    for (answer, is_sent) in [("n", false), ("y", true)] {
        let server = model(&mut world, &[]);
        let mut terminal = world.terminal(&request);
        assert!(terminal.exp_string("[y/N").unwrap().contains("STATION=Boulder"));
        terminal.send_line(answer).unwrap();
        terminal.exp_eof().unwrap();
        assert_eq!(json!(sent_messages(&server)).to_string().contains("Boulder"), is_sent);
    }
}
