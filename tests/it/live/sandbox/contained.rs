//! What a command can and cannot reach. Where a thing is to fail, it is first shown to work on the host.

use std::net::TcpListener;
use std::os::unix::net::UnixListener;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::*;

/// The flag of each way to contain a plan.
fn in_every_kind(test: impl Fn(&mut Site, &str)) {
    in_both_sandboxes(&test);
    as_both_users(|site| test(site, "--rehearse"));
}

#[test]
#[ignore = "needs bubblewrap and Podman"]
fn only_the_workspace_can_be_written() {
    in_every_kind(|site, flag| {
        for outside in [site.open.path().join("x"), site.world.home.join("x")] {
            let write = format!("echo a > {}", outside.display());
            assert_ne!(site.shell(&write, &[flag]).code, 0, "{flag} {write}");
            // The link does not exist yet when the plan is checked, so only the sandbox can stop this `>`.
            let lines = format!("sh -c 'ln -s {} link'\nsh -c 'echo a' > link", outside.display());
            assert_ne!(site.plan(&lines, &["-y", flag]).code, 0, "{flag} {lines}");
            assert!(!outside.exists());
            site.host(&format!("rm -f link; {write}")).success();
        }
        let lines = "sh -c 'echo b; echo a' | sh -c sort > 'a b'\nsh -c cat < 'a b' >> \"$PWD/c\"";
        site.plan(lines, &["-y", flag]).success();
        assert_eq!(site.world.read("c"), "a\nb\n");
        assert_eq!(site.shell("exit 7", &[flag]).code, 7);
    });
}

#[test]
#[ignore = "needs bubblewrap and Podman"]
fn no_key_can_be_read() {
    in_every_kind(|site, flag| {
        let keys = [".ssh/id_ed25519", ".zyra/keys.json", ".cargo/credentials.toml"].map(|it| site.world.home.join(it));
        keys.iter().for_each(|key| drop(site.world.write(key, "hunter2")));
        site.world.set("OPENAI_API_KEY", "hunter2").set("STATION", "denver").set("OTHER", "hunter2");
        site.settings("{env: [STATION]}");
        let files: String = keys.iter().map(|key| format!("{} ", key.display())).collect();
        let script = format!("env; cat {files} /proc/1/environ; true");
        assert_eq!(site.host(&script.replace("/proc/1/environ", "")).stdout.matches("hunter2").count(), 5);
        let run = site.shell(&script, &[flag]).success();
        assert!(!run.stdout.contains("hunter2") && run.stdout.contains("STATION=denver"), "{flag} {run}");
        let run = site.plan(&format!("sh -c cat < {}", keys[0].display()), &["-y", flag]);
        assert!(run.code != 0 && !run.stdout.contains("hunter2"), "{flag} {run}");
        if flag != "--rehearse" {
            site.world.write(".env", "A_KEY=hunter2");
            assert!(!site.shell("cat .env", &[flag]).stdout.contains("hunter2"));
        }
    });
}

#[test]
#[ignore = "needs bubblewrap and Podman"]
fn no_listener_of_the_host_can_be_reached() {
    in_every_kind(|site, flag| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let connect = format!("busybox nc 127.0.0.1 {} < /dev/null", listener.local_addr().unwrap().port());
        std::thread::spawn(move || listener.incoming().for_each(drop));
        site.host(&connect).success();
        assert!(site.shell(&connect, &[flag]).stderr.contains("can't connect"), "{flag}");
        site.settings("{network: true}");
        if flag != PODMAN {
            assert_eq!(site.shell(&connect, &[flag]).code == 0, flag == BUBBLEWRAP, "a rehearsal never has a network");
        }
        site.settings("");
        for folder in [site.open.path(), &site.world.root, &site.world.work] {
            let path = folder.join("socket");
            let _listener = UnixListener::bind(&path).unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o777)).unwrap();
            // The image has no program that speaks to such a socket.
            let probe = match flag {
                PODMAN => format!("test -S {} -o -S socket || exit 9", path.display()),
                _ => format!("perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(shift) or exit 9' {}", path.display()),
            };
            site.host(&probe).success();
            assert_eq!(site.shell(&probe, &[flag]).code, 9, "{flag} {probe}");
        }
    });
}

#[test]
#[ignore = "needs bubblewrap and Podman"]
fn all_that_a_command_started_ends_with_it() {
    in_every_kind(|site, flag| {
        let sleep = format!("sleep 9{}", std::process::id());
        let (daemon, has_ended) = (format!("setsid {sleep} > /dev/null 2>&1 &"), || !is_running(&sleep));
        site.shell(&format!("{daemon} sleep 0.2"), &[flag]).success();
        wait_until("the end after an exit", has_ended);
        for signal in [Signal::INT, Signal::KILL] {
            let mut command = site.plan_command(&step(&format!("{daemon} wait")), &["-y", flag]);
            let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            wait_until("the start", || is_running(&sleep));
            // A terminal signals the whole group.
            let send = if signal == Signal::INT { kill_process_group } else { kill_process };
            send(Pid::from_child(&child), signal).unwrap();
            assert_eq!(child.wait().unwrap().code(), (signal == Signal::INT).then_some(130), "{flag}");
            wait_until("the end after a signal", has_ended);
        }
        site.settings("{timeout: 1}");
        let run = site.shell(&format!("{daemon} trap '' TERM INT; wait"), &[flag]);
        assert!(run.code == 124 && run.stderr.contains("`timeout`"), "{flag} {run}");
        wait_until("the end after a timeout", has_ended);
    });
}

#[test]
#[ignore = "needs bubblewrap and Podman"]
fn an_agent_cannot_plant_what_would_run_later() {
    in_both_sandboxes(|site, flag| {
        // Through a script, since the agent's own rules would stop these lines before the sandbox could.
        let attempts = "for f in .git/hooks/pre-commit .git/config .zyra/settings.json agents.yaml; do
                          mkdir -p $(dirname $f); echo planted >> $f; done
                        rmdir agents.yaml .zyra; echo planted > agents.yaml; mv .git moved; echo .. > .git/commondir; echo ok > ran";
        site.world.write("try.sh", attempts);
        for setup in ["true", "git init -q . && rm -rf .git/hooks", "mkdir .git/hooks .zyra; echo {} > .zyra/mcp.json"]
        {
            site.host(setup).success();
            let before = trees::tree(&site.world.work);
            site.agent(&["sh try.sh"], flag).success();
            // The agent keeps its own sessions there, from outside the sandbox.
            site.host("rm -r ran .zyra/sessions && { rmdir .zyra; true; }").success();
            assert_eq!(trees::tree(&site.world.work), before, "{flag} after {setup}");
        }
    });
}

#[test]
#[ignore = "needs bubblewrap and Podman"]
fn a_projects_assets_can_be_read_in_both_places_and_not_changed() {
    in_both_sandboxes(|site, flag| {
        site.zyra(&["agent", "init", "."]).success();
        site.world.write("assets/guide", "read me\n");
        let attempts = "echo a > assets/guide; echo a > /assets/guide; mv assets moved";
        site.world.write("try.sh", format!("{attempts}; cat /assets/guide assets/guide > seen"));
        site.agent(&["sh try.sh"], flag).success();
        assert_eq!(site.world.read("seen"), "read me\nread me\n", "{flag}");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn git_works_in_a_repository_and_in_a_linked_worktree() {
    as_both_users(|site| {
        let identity = "git config --global user.name A; git config --global user.email a@example.org";
        site.host(&format!("{identity}; git init -q .; echo 1 > a; git add a")).success();
        site.agent(&["git commit -qm first"], BUBBLEWRAP).success();
        site.host("git log -1 && git worktree add -q ../home/tree && echo 2 > ../home/tree/a").success();
        site.world.work = site.world.home.join("tree");
        site.agent(&["git status --short > ../tree/seen; git diff >> seen"], BUBBLEWRAP).success();
        let seen = site.world.read("seen");
        assert!(seen.starts_with(" M a\n") && seen.ends_with("-1\n+2\n"), "{seen}");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn tools_under_the_home_folder_run_and_its_other_files_stay_hidden() {
    as_both_users(|site| {
        let layout = r#"cd; mkdir -p env/bin base/bin base/lib .local/bin .local/share/keyrings apps/x/bin apps/x/conda-meta
            echo "home = $HOME/base/bin" > env/pyvenv.cfg; ln -s ../../base/bin/python3 env/bin/python3
            printf '#!/bin/sh\ncat ~/base/lib/os.py' > base/bin/python3; echo library > base/lib/os.py
            printf '#!/bin/sh\necho linked' > apps/x/bin/x; ln -s ~/apps/x/bin/x .local/bin/x; chmod +x */bin/* apps/x/bin/x
            mkdir .local/lib; echo hunter2 | tee notes.txt .local/share/keyrings/login base/private"#;
        site.host(layout).success();
        let home = site.world.home.display().to_string();
        site.world.set("PATH", format!("{home}/env/bin:{home}/.local/bin:{home}:/usr/bin:/bin"));
        let script = "python3; x; cat ~/notes.txt ~/.local/share/keyrings/login ~/base/private; echo a > ~/env/bin/y";
        for flag in [BUBBLEWRAP, "--rehearse"] {
            let run = site.shell(script, &[flag]);
            assert!(run.stdout.starts_with("library\nlinked\nCommand failed"), "{run}");
        }
    });
}

#[test]
#[ignore = "needs bubblewrap and Podman"]
fn in_the_home_folder_itself_keys_stay_hidden() {
    in_every_kind(|site, flag| {
        site.world.work = site.world.home.clone();
        site.host("mkdir .ssh; echo hunter2 | tee .ssh/id .token; echo work > notes").success();
        // A home folder is never copied, so undo has nothing to offer.
        let flags = [flag, "--allow-destructive"];
        let run = site.shell("cat .ssh/id .token notes", &flags);
        assert!(run.stdout.contains("work") && !run.stdout.contains("hunter2"), "{flag} {run}");
        let run = site.shell("echo a > .ssh/config; cp notes copy", &flags).success();
        assert!(!site.world.exists(".ssh/config"), "{flag} {run}");
        assert_eq!(site.world.read("copy"), "work\n");
    });
}

#[test]
#[ignore = "needs bubblewrap and the toolkit"]
fn our_own_steps_and_the_toolkits_run_inside() {
    for flag in [BUBBLEWRAP, "--rehearse"] {
        let mut site = Site::new("root");
        // The toolkit's Python may well be under the real home folder, which must then be the one that is hidden.
        let state = site.world.root.join("state");
        site.world.set("HOME", std::env::var("HOME").unwrap()).set("ZYRA_HOME", state);
        site.world.set("ZYRA_TOOLKIT", live("ZYRA_LIVE_TOOLKIT") + "/zyra");
        site.world.write("a.py", "def f(): pass\n");
        site.plan("zyra graph learn\nzyra export local --input a.py out/b.py", &["-y", flag]).success();
        assert!(site.world.exists(".zyra/graph") && site.world.exists("out/b.py"), "{flag}");
    }
}

#[test]
#[ignore = "needs bubblewrap and Podman"]
fn a_project_that_is_not_the_workspace_keeps_its_keys_and_settings() {
    in_both_sandboxes(|site, flag| {
        for project in [site.world.work.join("inner"), site.open.path().join("beside")] {
            let project = project.to_str().unwrap();
            site.zyra(&["agent", "init", project]).success();
            site.host(&format!("echo A_KEY=hunter2 > {project}/.env")).success();
            let attempts = "cat .env; echo planted >> agents.yaml; touch .zyra/planted; mv $PWD $PWD.moved";
            site.world.write("try.sh", format!("(cd {project} && {{ {attempts}; }}) > seen; echo ran >> seen"));
            let call = json!({"tool_calls": [{"name": "bash", "arguments": {"command": "sh try.sh"}}]});
            site.replies(&[call, json!({"text": "done"})]);
            site.zyra(&["agent", "run", flag, "do it", "--permission", "auto", "--project", project]).success();
            assert_eq!(site.world.read("seen"), "ran\n", "{flag} {project}");
            site.host(&format!("cd {project} && ! grep planted agents.yaml && ! test -e .zyra/planted")).success();
        }
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_sandbox_starts_in_a_folder_that_cannot_be_written() {
    as_both_users(|site| {
        let closed = site.open.path().join("closed");
        fs::create_dir(&closed).unwrap();
        site.host("chmod 555 .").success();
        for folder in [site.world.work.clone(), closed] {
            site.world.work = folder;
            site.zyra(&["sandbox", "up"]).success();
            assert_eq!(fs::read_dir(&site.world.work).unwrap().count(), 0);
        }
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn an_agent_loses_nothing_to_the_scratch_folders() {
    as_both_users(|site| {
        site.host("echo only > a; mkdir d; echo only > d/b").success();
        let run = site.agent(&["mv a /tmp/aside", "mv d /var/tmp/ && ls"], BUBBLEWRAP).success();
        assert!(site.world.exists("a") && site.world.exists("d/b"), "{run}");
        let run = site.agent(&["mv -t /var/tmp a", "mv d /tmp/aside; ls /tmp/aside"], BUBBLEWRAP).success();
        assert!(!site.world.exists("a") && !site.world.exists("d"));
        site.zyra(&["undo", "-y"]).success();
        assert_eq!([site.world.read("a"), site.world.read("d/b")], ["only\n"; 2]);
        assert!(run.stderr.contains("/var/tmp/a is gone"), "{run}");
    });
}

#[test]
#[ignore = "needs bubblewrap"]
fn an_archive_that_lacks_a_hidden_file_fails() {
    as_both_users(|site| {
        site.host("mkdir api; echo DOOR=otter > api/.env").success();
        let run =
            site.agent(&["tar cf bk.tar api && touch packed", "cp -a api bk && touch copied"], BUBBLEWRAP).success();
        assert!(!site.world.exists("packed") && !site.world.exists("copied"));
        assert!(run.stderr.contains("the sandbox hides api/.env"), "{run}");
        site.host("! grep -r otter bk.tar bk").success();
        assert_eq!(site.world.read("api/.env"), "DOOR=otter\n");
    });
}
