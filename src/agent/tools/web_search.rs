//! `web_search`.

use reqwest::Url;
use scraper::{ElementRef, Html, Selector};
use serde_json::{Value, json};

use super::{Class, Tool, http};
use crate::agent::act::{Act, Answer, Site};
use crate::text::display::shorten;
use crate::tools::Failure;

const DUCKDUCKGO: &str = "https://html.duckduckgo.com/html/";
const EXA: &str = "https://api.exa.ai/search";
const DEFAULT_RESULTS: usize = 8;
const RESULT_LIMIT: usize = 25;
const QUERY_LIMIT: usize = 4 << 10;
const EXCERPT: usize = 500;

/// Exa where there is a key for it, else DuckDuckGo.
pub(crate) struct Engine {
    pub(crate) exa_key: Option<String>,
    /// In place of the engine's own address.
    pub(crate) url: Option<String>,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    query: String,
    /// How many results. Default: 8.
    limit: Option<usize>,
}

pub(super) fn tool(engine: &Engine) -> Tool<'_> {
    Tool::new(
        "web_search",
        "Search the web, for titles, addresses and excerpts.",
        Class::Reads,
        move |it: Arguments| {
            let limit = it.limit.unwrap_or(DEFAULT_RESULTS).clamp(1, RESULT_LIMIT);
            super::check_length("query", &it.query, QUERY_LIMIT)?;
            let host = Url::parse(engine.address())?.host_str().unwrap_or_default().to_owned();
            let shown = format!("search {host} for: {}", it.query);
            let act =
                Act::call(it.query.clone(), move |cancel| http::block_on(engine.search(&it.query, limit), cancel));
            Ok(act.sending(&shown, Site { host, is_allowed: false }))
        },
    )
}

impl Engine {
    fn address(&self) -> &str {
        self.url.as_deref().unwrap_or(if self.exa_key.is_some() { EXA } else { DUCKDUCKGO })
    }

    async fn search(&self, query: &str, limit: usize) -> Answer {
        let client = if self.url.is_some() { http::client().no_proxy() } else { http::client() }.build()?;
        let request = match &self.exa_key {
            Some(key) => {
                let body =
                    json!({"query": query, "numResults": limit, "contents": {"text": {"maxCharacters": EXCERPT}}});
                client.post(self.address()).header("x-api-key", key).json(&body)
            }
            None => client.get(Url::parse_with_params(self.address(), [("q", query)])?),
        };
        let response = request.send().await.map_err(http::failure)?;
        // This is how DuckDuckGo answers when it takes a client for a robot.
        if response.status() == reqwest::StatusCode::ACCEPTED {
            return Err(Failure("the search engine is refusing requests; the user can set EXA_API_KEY".to_owned()));
        }
        let body = http::text(response).await?;
        let hits = if self.exa_key.is_some() { exa(&body)? } else { duckduckgo(&body) };
        let row = |[title, url, text]: &[String; 3]| format!("{title}\n{url}\n{}", shorten(text, EXCERPT));
        let rows: Vec<_> = hits.iter().take(limit).map(row).collect();
        Ok(if rows.is_empty() { "no results".to_owned() } else { rows.join("\n\n") })
    }
}

fn exa(body: &str) -> Result<Vec<[String; 3]>, Failure> {
    let body: Value = serde_json::from_str(body)?;
    let hit = |hit: &Value| ["title", "url", "text"].map(|key| hit[key].as_str().unwrap_or_default().to_owned());
    Ok(body["results"].as_array().into_iter().flatten().map(hit).collect())
}

fn duckduckgo(body: &str) -> Vec<[String; 3]> {
    let [result, link, snippet] = [".result:not(.result--ad)", "a.result__a", ".result__snippet"]
        .map(|selector| Selector::parse(selector).expect("the selectors are valid"));
    let text = |element: ElementRef<'_>| element.text().collect::<String>().trim().to_owned();
    let hit = |result: ElementRef<'_>| {
        let link = result.select(&link).next()?;
        let href = Url::parse(DUCKDUCKGO).ok()?.join(link.attr("href")?).ok()?;
        // Links lead through a counter that holds the real address.
        let url = href.query_pairs().find(|(key, _)| key == "uddg").map_or(href.to_string(), |(_, url)| url.into());
        Some([text(link), url, result.select(&snippet).next().map(text).unwrap_or_default()])
    };
    Html::parse_document(body).select(&result).filter_map(hit).collect()
}
