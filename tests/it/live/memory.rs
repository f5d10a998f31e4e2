//! Memory with the official Python MCP client, in Chromium, and with a real embedding model.

use super::ollama::Ollama;
use crate::memory::memory;
use crate::memory_server::{Served, token};
use crate::support::{World, ZYRA, live};

fn script(world: &World, python: &str, name: &str, args: &[&str]) {
    let path = format!("{}/tests/it/live/{name}", env!("CARGO_MANIFEST_DIR"));
    assert!(world.command(live(python)).arg(path).args(args).status().unwrap().success());
}

#[test]
#[ignore = "needs the Python MCP client"]
fn the_python_client_works_over_both_transports() {
    for mode in ["legacy", "auto"] {
        for is_http in [false, true] {
            let world = World::new();
            memory(&world, &["add", "Frames are published as PNG"]);
            let (served, admin) = (Served::start(&world), token(&world, "admin"));
            let args = if is_http { [mode, &served.url, &admin] } else { [mode, "stdio", ZYRA] };
            script(&world, "ZYRA_LIVE_MCP_PYTHON", "mcp_client.py", &args);
            let status = memory(&world, &["status"]);
            assert_eq!([&status["approved"], &status["short_term"], &status["pending"]], [1, 2, 5]);
        }
    }
}

/// `ZYRA_LIVE_SCREENSHOTS` names a folder to keep the screenshots in.
fn browse(world: &World, name: &str) {
    let served = Served::start(world);
    let shots = std::env::var("ZYRA_LIVE_SCREENSHOTS").unwrap_or_else(|_| ".".to_owned());
    let args = [&live("ZYRA_LIVE_CHROMIUM"), &served.sign_in, &token(world, "writer"), &shots];
    script(world, "ZYRA_LIVE_CHROMIUM_PYTHON", name, &args.map(String::as_str));
}

#[test]
#[ignore = "needs Chromium"]
fn the_review_flow_works_in_a_browser() {
    let world = World::new();
    browse(&world, "review_app.py");
    let status = memory(&world, &["status"]);
    assert_eq!([&status["approved"], &status["rejected"], &status["pending"]], [27, 1, 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn settings_prompts_sync_and_the_dashboard_work_in_a_browser() {
    let world = World::new();
    crate::memory_roles::sync_issue(&world);
    browse(&world, "review_app_pages.py");
    let policy = memory(&world, &["policy"]);
    assert_eq!([&policy["revision"], &policy["event_days"], &policy["checkpoint_days"]], [3, 5, 9]);
}

/// The script starts and stops servers of its own.
fn scenario(name: &str) {
    let shots = std::env::var("ZYRA_LIVE_SCREENSHOTS").unwrap_or_else(|_| ".".to_owned());
    let args = [&live("ZYRA_LIVE_CHROMIUM"), ZYRA, &shots, name];
    script(&World::new(), "ZYRA_LIVE_CHROMIUM_PYTHON", "review_app_scenarios.py", &args);
}

macro_rules! scenarios {
    ($($name:ident)*) => {$(
        #[test]
        #[ignore = "needs Chromium"]
        fn $name() {
            scenario(stringify!($name));
        }
    )*};
}

scenarios!(
    the_keyboard_goes_from_card_to_card
    a_form_takes_no_text_while_it_is_being_saved
    back_returns_to_the_place_and_a_search_goes_on
    review_keeps_up_and_keeps_what_is_typed
    review_filters_and_decides_many
    typed_text_outlives_a_conflict_and_a_restart
    a_save_stores_what_was_meant_or_says_why_not
    a_draft_belongs_to_its_tab_and_goes_with_an_erasure
    an_edit_outlives_archiving_and_enter_rejects_with_a_reason
    a_sync_conflict_shows_both_texts
);

#[test]
#[ignore = "needs Ollama"]
fn embeddings_find_a_record_that_shares_no_word_with_the_question() {
    let (mut world, ollama) = (World::new(), Ollama::start());
    for fact in ["Rainfall is given in millimetres", "Deploys happen on Tuesdays", "The logo is blue"] {
        memory(&world, &["add", fact]);
    }
    let question = ["search", "which unit for precipitation?"];
    assert!(memory(&world, &question)["results"][0].is_null());
    world.set("ZYRA_LLM_PROVIDER", "ollama").set("OLLAMA_HOST", &ollama.address).set("ZYRA_EMBEDDING_MODEL", "minilm");
    assert_eq!(memory(&world, &["embed"])["embedded"], 3);
    assert_eq!(memory(&world, &question)["results"][0]["body"], "Rainfall is given in millimetres");
}
