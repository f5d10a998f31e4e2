//! Views in a fake Confluence.

use std::time::{Duration, Instant};

use super::fake_confluence::{Fake, PARENT};
use super::{add, decide, issues, pending, race, settle, start_over, sync, text};
use crate::memory::memory;
use crate::support::World;

/// The first page that a view makes.
const PAGE: u64 = PARENT + 1;

fn start() -> (World, Fake) {
    let (mut world, fake) = (World::new(), Fake::start());
    world.set("CONFLUENCE_EMAIL", "me@example.org").set("CONFLUENCE_TOKEN", "sesame");
    let address = format!("http://{}/wiki/spaces/OC/pages/{PARENT}/Memory", fake.server.address);
    memory(&world, &["views", "add", "user", "--confluence", &address]);
    (world, fake)
}

#[test]
fn records_become_pages_once_across_paging_and_syncs_at_once() {
    let (world, fake) = start();
    let long = "🌊 tide ".repeat(60);
    let bodies = ["* star\n* list", "__café__ <b>x</b> &amp; \u{1b}", "    indented", "[a][b]", &"> ".repeat(200)];
    for body in bodies {
        add(&world, &long, body);
    }
    race(&world);
    start_over(&world, &["--confluence", &format!("http://{}", fake.server.address), "--parent", "100"]);
    assert_eq!((sync(&world), pending(&world).len()), ([0; 3], 0));
    assert_eq!(fake.site().pages.values().filter(|page| page.parent == PARENT && page.version == 1).count(), 5);

    // A page that is in step is not fetched again.
    let before = fake.server.received().len();
    sync(&world);
    assert!(fake.server.received()[before..].iter().all(|request| !request.target.contains("body-format")));
}

#[test]
fn edits_and_new_pages_are_proposals() {
    let (world, fake) = start();
    add(&world, "Colormap", "Plots use **viridis** for sea_ice.");
    sync(&world);
    fake.site().edit(PAGE, "viridis", "magma");
    assert_eq!(sync(&world), [0, 1, 0]);
    let edit = decide(&world, "accept");
    assert_eq!([text(&edit["title"]), text(&edit["body"])], ["Colormap", "Plots use **magma** for sea_ice."]);

    let new = fake.site().create(PARENT, "Units", "<ul><li><p>Use kelvin</p></li></ul>");
    fake.site().create(new, "A grandchild", "<p>Not part of the view.</p>");
    assert_eq!(sync(&world), [1, 1, 0]);
    assert_eq!(decide(&world, "accept")["body"], "- Use kelvin");
    assert_eq!([sync(&world), sync(&world)], [[1, 0, 0], [0; 3]]);
    assert!(fake.site().pages[&new].title.starts_with("Units (m-"));

    fake.site().edit(PAGE, "<p>", "<table /><p>");
    assert_eq!(sync(&world), [0, 0, 1]);
    assert_eq!(issues(&world)[0]["message"], "it holds a table, which a record cannot");
}

#[test]
fn an_edit_or_a_draft_that_comes_first_is_not_written_over() {
    let (world, fake) = start();
    let id = add(&world, "Colormap", "Plots use viridis.");
    sync(&world);
    memory(&world, &["edit", &id, "--body", "Plots use cividis."]);
    fake.site().overtakes = Some(("viridis", "magma"));
    assert_eq!(sync(&world), [0, 0, 1]);
    assert!(fake.site().pages[&PAGE].storage.contains("magma"));
    settle(&world, "conflict", "keep-memory");
    assert_eq!(sync(&world), [1, 0, 0]);

    memory(&world, &["edit", &id, "--body", "Plots use turbo."]);
    fake.site().pages.get_mut(&PAGE).unwrap().draft = Some("<p>Half a thought</p>".to_owned());
    assert_eq!(sync(&world), [0, 0, 1]);
    settle(&world, "conflict", "keep-memory");
    assert_eq!(sync(&world), [1, 0, 0]);
    assert!(fake.site().pages[&PAGE].storage.contains("turbo"));
}

#[track_caller]
fn is_held_back(world: &World, words: &str) {
    assert_eq!([sync(world), sync(world)], [[0, 0, 1]; 2]);
    assert!(text(&issues(world)[0]["message"]).contains(words), "{:?}", issues(world));
}

#[test]
fn open_comments_are_lost_only_by_the_choice_of_one_who_was_told() {
    let (world, fake) = start();
    let id = add(&world, "Colormap", "Plots use viridis.");
    sync(&world);
    fake.site().comment(PAGE, "viridis");
    assert_eq!(sync(&world), [0; 3]);
    memory(&world, &["edit", &id, "--body", "Plots use cividis."]);
    is_held_back(&world, "would lose 1 open inline comment");
    settle(&world, "conflict", "keep-memory");
    fake.site().comment(PAGE, "Plots");
    is_held_back(&world, "2 open inline comments");

    fake.site().pages.get_mut(&PAGE).unwrap().comments.iter_mut().for_each(|(_, is_resolved)| *is_resolved = true);
    fake.site().forbidden = Some("inline-comments");
    is_held_back(&world, "2 open inline comments");
    fake.site().forbidden = None;
    assert_eq!(sync(&world), [1, 0, 0]);

    // Writing a record back after a rejection would lose them too.
    fake.site().edit(PAGE, "cividis", "jet");
    fake.site().comment(PAGE, "jet");
    assert_eq!(sync(&world), [0, 1, 0]);
    decide(&world, "reject");
    is_held_back(&world, "1 open inline comment");
    settle(&world, "conflict", "keep-memory");
    assert_eq!(sync(&world), [1, 0, 0]);
}

#[test]
fn settling_a_conflict_gives_up_no_draft_that_it_did_not_name() {
    let (world, fake) = start();
    let id = add(&world, "Colormap", "Plots use viridis.");
    sync(&world);
    let draft = |storage: &str| fake.site().pages.get_mut(&PAGE).unwrap().draft = Some(storage.to_owned());
    fake.site().edit(PAGE, "viridis", "magma");
    memory(&world, &["edit", &id, "--body", "Plots use cividis."]);
    is_held_back(&world, "was edited from revision 1");
    for (storage, words) in
        [("<p>Half</p>", "a draft that is not"), ("<p>Half more</p>", "a draft"), ("<table />", "a table")]
    {
        settle(&world, "conflict", "keep-memory");
        draft(storage);
        is_held_back(&world, words);
    }
    settle(&world, "conflict", "keep-memory");
    assert_eq!(sync(&world), [1, 0, 0]);

    memory(&world, &["edit", &id, "--body", "Plots use turbo."]);
    fake.site().forbidden = Some("get-draft");
    is_held_back(&world, "403");
    fake.site().forbidden = None;
    let coloured = fake.site().pages[&PAGE].storage.replace("cividis", r#"<span style="color: red">cividis</span>"#);
    draft(&coloured);
    is_held_back(&world, "a draft");
}

#[test]
fn rate_limits_are_waited_out_and_failures_double_nothing() {
    let (mut world, fake) = start();
    add(&world, "Colormap", "Plots use viridis.");
    let fails = |world: &World, cause: &str| {
        let run = world.zyra(&["memory", "sync"]);
        assert!(run.code == 1 && run.stderr.contains(cause), "{run}");
        assert!(text(&memory(world, &["views"])["views"][0]["last_sync"]["error"]).contains(cause));
    };
    fake.site().limited = vec![3_600];
    fails(&world, "sync again in 3600 s");
    fake.site().limited = vec![0; 5];
    fails(&world, "429");
    fake.site().loses_an_answer = true;
    fails(&world, "502");

    fake.site().limited = vec![0, 2];
    let started = Instant::now();
    assert_eq!((sync(&world), fake.site().pages.len()), ([0; 3], 2));
    assert!(started.elapsed() >= Duration::from_secs(2));

    fails(world.set("CONFLUENCE_TOKEN", "wrong"), "check CONFLUENCE_EMAIL");
    fails(world.set("CONFLUENCE_TOKEN", ""), "set CONFLUENCE_EMAIL");
}
