use super::*;
use crate::server::Answer;

#[test]
fn a_private_address_is_fetched_only_if_allowed_also_after_a_redirect() {
    let (mut world, other) = (World::new(), Server::script(vec![Answer::new(200, "inner")]));
    let away = format!("http://{}/", other.address);
    let site = Server::start(move |request| match request.target.as_str() {
        "/page" => Answer::new(200, "<h1>Title</h1><script>x()</script><a href=/a>link</a>")
            .header("content-type", "text/html"),
        "/near" => Answer::new(302, "").header("location", "/page"),
        "/away" => Answer::new(302, "").header("location", &away),
        "/loop" => Answer::new(302, "").header("location", "/loop"),
        _ => Answer::new(404, ""),
    });
    let fetch = |path: &str| call("web_fetch", json!({"url": format!("http://{}{path}", site.address)}));
    assert_holds(&auto(&mut world, &[fetch("/page")]), &["!private address"]);
    assert!(site.received().is_empty());
    let results =
        play(&mut world, &["/near", "/away", "/loop", "/gone"].map(fetch), &["go", "--allow-host", &site.address]);
    assert_holds(&results, &["# Title\n\n[link](/a)", "!private address", "!redirects", "!404"]);
    assert!(other.received().is_empty());
}

#[test]
fn search_reads_duckduckgo_or_with_a_key_exa() {
    let page = r#"<div class="result"><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2F">A</a>
        <a class="result__snippet">about <b>a</b></a></div>"#;
    let exa = json!({"results": [{"title": "B", "url": "https://b.example/", "text": "about b"}]});
    let (mut world, server) = (World::new(), Server::script(vec![Answer::new(200, page), Answer::new(200, exa)]));
    world.set("ZYRA_SEARCH_URL", format!("http://{}/", server.address));
    let turns = [call("web_search", json!({"query": "a&b"}))];
    assert_eq!(auto(&mut world, &turns), ["A\nhttps://a.example/\nabout a"]);
    world.set("EXA_API_KEY", "exa-key");
    assert_eq!(auto(&mut world, &turns), ["B\nhttps://b.example/\nabout b"]);
    let seen = server.received();
    assert!(
        seen[0].target == "/?q=a%26b" && seen[1].headers["x-api-key"] == "exa-key" && seen[1].body["query"] == "a&b"
    );
}

#[test]
fn read_only_calls_run_side_by_side() {
    // Neither server answers until both have been asked.
    let both = std::sync::Arc::new(std::sync::Barrier::new(2));
    let servers = ["first", "second"].map(|text| {
        let both = both.clone();
        Server::start(move |_| {
            both.wait();
            Answer::new(200, text)
        })
    });
    let calls = servers
        .each_ref()
        .map(|it| json!({"name": "web_fetch", "arguments": {"url": format!("http://{}/", it.address)}}));
    let args = ["go", "--allow-host", &servers[0].address, "--allow-host", &servers[1].address];
    assert_eq!(play(&mut World::new(), &[json!({ "tool_calls": calls })], &args), ["first", "second"]);
}
