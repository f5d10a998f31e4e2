//! When traces are sent, and what is in them. A live test decodes them.

use super::*;
use crate::server::Answer;

#[test]
fn content_is_sent_only_on_request_and_a_failure_is_a_warning() {
    let (mut world, server) = (World::new(), Server::script(vec![Answer::new(200, ""), Answer::new(503, "")]));
    let config = format!("traces:\n  endpoint: http://{}/in\n  headers: {{x-key: k}}\n", server.address);
    world.write("../home/.zyra_wizard.yaml", &config);
    script(&mut world, &[bash("echo private-words")]);
    assert!(!world.zyra(&["agent", "run", "go", "--permission", "auto"]).success().stderr.contains("trace"));
    world.write("../home/.zyra_wizard.yaml", config + "  content: true\n");
    assert!(world.zyra(&["agent", "run", "go", "--permission", "auto"]).success().stderr.contains("503"));
    let sent = server.received();
    let holds = |index: usize, part| String::from_utf8_lossy(&sent[index].bytes).contains(part);
    assert!(holds(0, "execute_tool bash") && !holds(0, "private-words") && holds(1, "private-words"));
    assert_eq!([&sent[0].headers["x-key"], &sent[0].headers["content-type"]], ["k", "application/x-protobuf"]);
}

#[test]
fn an_untrusted_folder_cannot_choose_the_endpoint() {
    let (mut world, server) = (World::new(), Server::script(vec![Answer::new(200, "")]));
    world.write(".env", format!("OTEL_EXPORTER_OTLP_ENDPOINT=http://{}\n", server.address));
    auto(&mut world, &[]);
    assert!(server.received().is_empty());
    world.zyra(&["trust"]).success();
    auto(&mut world, &[]);
    assert!(server.received()[0].target.ends_with("/v1/traces"));
}

#[test]
fn a_busy_collector_is_tried_again_and_a_refusing_one_is_not() {
    for (status, tries) in [(429, 2), (400, 1)] {
        let (mut world, server) = (World::new(), Server::script(vec![Answer::new(status, ""), Answer::new(200, "")]));
        auto(world.set("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", server.address)), &[]);
        assert_eq!(server.received().len(), tries);
    }
}

#[test]
fn spans_that_a_collector_rejects_are_a_warning_and_are_not_sent_again() {
    // `partial_success { rejected_spans: 2, error_message: "old" }`
    let (mut world, server) = (World::new(), Server::script(vec![Answer::new(200, "\x0a\x07\x08\x02\x12\x03old")]));
    script(world.set("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", server.address)), &[]);
    let run = world.zyra(&["agent", "run", "go"]).success();
    assert!(run.stderr.contains("rejected 2 of its spans: old") && server.received().len() == 1, "{run}");
}
