//! `web_fetch`.
//!
//! Invariant: each hop connects to the very addresses that were checked.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::atomic::Ordering;

use reqwest::Url;
use reqwest::header::{CONTENT_TYPE, LOCATION};

use super::{Class, Tool, http};
use crate::agent::Workspace;
use crate::agent::act::{Act, Answer, Site};
use crate::tools::Failure;

const URL_LIMIT: usize = 16 << 10;
const REDIRECT_LIMIT: usize = 10;
/// Converting recurses once for each level.
const NESTING_LIMIT: usize = 200;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    url: String,
    /// Leave HTML as it is.
    raw: Option<bool>,
}

pub(super) fn tool<'a>(workspace: &'a Workspace, hosts: &'a [String]) -> Tool<'a> {
    let description = "Fetch an http or https address. HTML comes as Markdown, and other text as it is.";
    Tool::new("web_fetch", description, Class::Reads, move |it: Arguments| {
        super::check_length("address", &it.url, URL_LIMIT)?;
        let url = Url::parse(&it.url).map_err(|error| Failure(format!("{}: {error}", it.url)))?;
        let (subjects, raw) = (subjects(&url), it.raw.unwrap_or(false));
        let (site, shown) = (Site { host: host(&url), is_allowed: is_listed(&url, hosts) }, format!("fetch {url}"));
        let act = Act::call(it.url, move |cancel| http::block_on(fetch(url.clone(), raw, workspace, hosts), cancel));
        Ok(Act { subjects, ..act }.sending(&shown, site))
    })
}

fn subjects(url: &Url) -> Vec<String> {
    vec![url.to_string(), format!("domain:{}", host(url))]
}

fn host(url: &Url) -> String {
    url.host_str().unwrap_or_default().trim_end_matches('.').to_owned()
}

fn is_listed(url: &Url, hosts: &[String]) -> bool {
    let place = format!("{}:{}", host(url), url.port_or_known_default().unwrap_or_default());
    hosts.iter().any(|it| it.eq_ignore_ascii_case(&host(url)) || it.eq_ignore_ascii_case(&place))
}

/// Whether a redirect from the host `first` may lead to `url`. A site that passes a query on must not get round the question.
fn may_follow(url: &Url, first: &str, workspace: &Workspace, hosts: &[String]) -> bool {
    host(url).trim_start_matches("www.") == first.trim_start_matches("www.")
        || workspace.is_web_open.load(Ordering::Relaxed)
        || workspace.is_granted(&host(url))
        || is_listed(url, hosts)
        || subjects(url).iter().any(|subject| workspace.rules().allows("web_fetch", subject))
}

async fn fetch(mut url: Url, raw: bool, workspace: &Workspace, hosts: &[String]) -> Answer {
    let first = host(&url);
    for _ in 0..=REDIRECT_LIMIT {
        if let Some(reason) = workspace.rules().denial("web_fetch", &subjects(&url)) {
            return Err(Failure(format!("{url}: {reason}")));
        } else if !may_follow(&url, &first, workspace, hosts) {
            return Err(Failure(format!("it redirects to another host; fetch {url} to have the user asked")));
        }
        let addresses = addresses(&url, hosts).await?;
        // A proxy would look the name up again.
        let client =
            http::client().no_proxy().resolve_to_addrs(url.host_str().unwrap_or_default(), &addresses).build()?;
        let response = client.get(url.clone()).send().await.map_err(http::failure)?;
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        if let Some(next) = header(LOCATION).filter(|_| response.status().is_redirection()) {
            url = url.join(next)?;
            continue;
        }
        let kind = header(CONTENT_TYPE).unwrap_or("text/plain").to_lowercase();
        if !["text/", "json", "xml", "javascript", "yaml"].iter().any(|word| kind.contains(word)) {
            return Err(Failure(format!("{url} is {kind}, not text")));
        }
        let text = http::text(response).await?;
        return if raw || !kind.contains("html") { Ok(text) } else { markdown(&text) };
    }
    Err(Failure(format!("there were more than {REDIRECT_LIMIT} redirects")))
}

fn markdown(html: &str) -> Answer {
    let page = scraper::Html::parse_document(html);
    if page.tree.nodes().any(|node| node.ancestors().nth(NESTING_LIMIT).is_some()) {
        return Err(Failure(format!("the page nests deeper than {NESTING_LIMIT} levels; fetch it raw")));
    }
    let skipped = vec!["script", "style", "noscript", "svg", "template"];
    Ok(htmd::HtmlToMarkdown::builder().skip_tags(skipped).build().convert(html)?)
}

async fn addresses(url: &Url, hosts: &[String]) -> Result<Vec<SocketAddr>, Failure> {
    let ("http" | "https", Some(host), Some(port)) = (url.scheme(), url.host_str(), url.port_or_known_default()) else {
        return Err(Failure(format!("{url} is not an http or https address")));
    };
    let place = format!("{host}:{port}");
    let found = tokio::net::lookup_host(&place).await.map_err(|error| Failure(format!("{host}: {error}")))?;
    let found: Vec<_> = found.collect();
    if !is_listed(url, hosts) && !found.iter().all(|address| is_public(address.ip())) {
        return Err(Failure(format!("{place} is a private address; the user can allow it with --allow-host {place}")));
    }
    Ok(found)
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            let is_special =
                matches!(address.octets(), [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
            !(is_special || address.is_private() || address.is_loopback() || address.is_link_local())
        }
        IpAddr::V6(address) => match address.segments() {
            // NAT64 and 6to4 carry an IPv4 address.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into())
            }
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_global_addresses_are_public() {
        let private = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 :: ::1 fd00::1 fe80::1 \
                       ::ffff:10.0.0.1 64:ff9b::a00:1 2002:7f00:1::";
        assert!(private.split_whitespace().all(|address| !is_public(address.parse().unwrap())));
        assert!(["203.0.113.7", "2001:db8::1"].iter().all(|address| is_public(address.parse().unwrap())));
    }

    #[test]
    fn a_page_that_nests_without_end_is_refused() {
        assert!(markdown(&"<b>".repeat(1000)).unwrap_err().0.contains("nests deeper"));
    }
}
