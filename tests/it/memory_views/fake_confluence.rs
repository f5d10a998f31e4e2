//! Confluence Cloud's REST API v2 as its reference describes it, as far as a view uses it.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use crate::server::{Answer, Received, Server};

pub const PARENT: u64 = 100;
/// `me@example.org:sesame`.
const AUTHORIZATION: &str = "Basic bWVAZXhhbXBsZS5vcmc6c2VzYW1l";
/// A server may give fewer results than `limit` asks for.
const PAGE_SIZE: usize = 2;

#[derive(Clone, Default)]
pub struct Page {
    pub title: String,
    pub storage: String,
    pub version: u64,
    pub parent: u64,
    pub draft: Option<String>,
    /// The marker of each inline comment, and whether it is resolved.
    pub comments: Vec<(String, bool)>,
}

#[derive(Default)]
pub struct Site {
    pub pages: BTreeMap<u64, Page>,
    /// The next requests get 429, with these values of Retry-After.
    pub limited: Vec<u64>,
    /// Somebody saves this text just before the next update arrives.
    pub overtakes: Option<(&'static str, &'static str)>,
    /// The next creation happens, and is answered with 502.
    pub loses_an_answer: bool,
    /// Requests whose target holds this get 403.
    pub forbidden: Option<&'static str>,
}

pub struct Fake {
    pub server: Server,
    site: Arc<Mutex<Site>>,
}

fn error(status: u16, title: &str) -> Answer {
    Answer::new(status, json!({"errors": [{"status": status, "title": title}]}))
}

impl Fake {
    pub fn start() -> Self {
        let site = Arc::new(Mutex::new(Site::default()));
        site.lock().unwrap().pages.insert(PARENT, Page { title: "Memory".into(), version: 1, ..Page::default() });
        let shared = Arc::clone(&site);
        Self { server: Server::start(move |request| shared.lock().unwrap().answer(request)), site }
    }

    pub fn site(&self) -> MutexGuard<'_, Site> {
        self.site.lock().unwrap()
    }
}

impl Site {
    pub fn create(&mut self, parent: u64, title: &str, storage: &str) -> u64 {
        let id = self.pages.keys().last().unwrap() + 1;
        self.pages
            .insert(id, Page { title: title.into(), storage: storage.into(), version: 1, parent, ..Page::default() });
        id
    }

    pub fn edit(&mut self, id: u64, old: &str, new: &str) {
        let page = self.pages.get_mut(&id).unwrap();
        assert!(page.storage.contains(old), "{}", page.storage);
        (page.storage, page.version) = (page.storage.replace(old, new), page.version + 1);
    }

    /// It marks the words in the body, and makes no new version.
    pub fn comment(&mut self, id: u64, words: &str) {
        let page = self.pages.get_mut(&id).unwrap();
        let marker = format!("c{}", page.comments.len());
        let marked = format!(r#"<ac:inline-comment-marker ac:ref="{marker}">{words}</ac:inline-comment-marker>"#);
        page.storage = page.storage.replacen(words, &marked, 1);
        page.comments.push((marker, false));
    }

    fn show(&self, id: u64, query: &HashMap<&str, &str>) -> Value {
        let page = &self.pages[&id];
        let draft = page.draft.as_ref().filter(|_| query.contains_key("get-draft"));
        let body = match query.get("body-format") {
            Some(&"storage") => {
                json!({"storage": {"representation": "storage", "value": draft.unwrap_or(&page.storage)}})
            }
            _ => json!({}),
        };
        let (status, version) = (if draft.is_some() { "draft" } else { "current" }, json!({"number": page.version}));
        json!({"id": id.to_string(), "status": status, "title": page.title, "spaceId": "7", "version": version, "body": body})
    }

    fn answer(&mut self, request: &Received) -> Answer {
        if request.headers.get("authorization").is_none_or(|given| given != AUTHORIZATION) {
            return Answer::new(401, json!({"code": 401, "message": "Unauthorized"}));
        } else if let Some(seconds) = self.limited.pop() {
            return error(429, "Too many requests").header("Retry-After", seconds);
        } else if self.forbidden.is_some_and(|part| request.target.contains(part)) {
            return error(403, "Forbidden");
        }
        let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let query: HashMap<_, _> = query.split('&').filter_map(|pair| pair.split_once('=')).collect();
        let listing = |all: Vec<Value>| {
            let from = query.get("cursor").map_or(0, |cursor| cursor.trim_end_matches("%3D").parse().unwrap());
            let next = (from + PAGE_SIZE < all.len()).then(|| format!("{path}?limit=2&cursor={}%3D", from + PAGE_SIZE));
            let results: Vec<_> = all.into_iter().skip(from).take(PAGE_SIZE).collect();
            Answer::new(200, json!({"results": results, "_links": next.map_or(json!({}), |it| json!({"next": it}))}))
        };
        let Some(rest) = path.strip_prefix("/wiki/api/v2/pages") else { return error(404, "Not found") };
        let id = rest.split('/').nth(1).map(|id| id.parse::<u64>().unwrap());
        match (&*request.method, id) {
            _ if query.get("limit").is_some_and(|limit| limit.parse::<u32>().unwrap() > 250) => error(400, "Limit"),
            (_, Some(id)) if !self.pages.contains_key(&id) => error(404, "Not found"),
            ("GET", None) => {
                let ids = query["id"].split(',').map(|id| id.parse().unwrap()).filter(|id| self.pages.contains_key(id));
                listing(ids.map(|id| self.show(id, &query)).collect())
            }
            ("GET", Some(id)) if rest.ends_with("/direct-children") => {
                let children = self.pages.iter().filter(|(_, page)| page.parent == id);
                let child = |id: u64, kind| json!({"id": id.to_string(), "status": "current", "type": kind});
                listing(children.map(|(id, _)| child(*id, "page")).chain([child(9, "whiteboard")]).collect())
            }
            ("GET", Some(id)) if rest.ends_with("/inline-comments") => {
                let comment = |(marker, is_resolved): &(String, bool)| {
                    let status = if *is_resolved { "resolved" } else { "open" };
                    json!({"resolutionStatus": status, "properties": {"inlineMarkerRef": marker}})
                };
                listing(self.pages[&id].comments.iter().map(comment).collect())
            }
            ("GET", Some(id)) => Answer::new(200, self.show(id, &query)),
            ("POST", None) | ("PUT", Some(_)) => self.store(id, &request.body),
            _ => error(405, "Method not allowed"),
        }
    }

    fn store(&mut self, id: Option<u64>, sent: &Value) -> Answer {
        let (title, storage) = (sent["title"].as_str().unwrap(), sent["body"]["value"].as_str().unwrap());
        let is_taken = self.pages.iter().any(|(other, page)| Some(*other) != id && page.title == title);
        if is_taken || title.encode_utf16().count() > 255 || sent["body"]["representation"] != "storage" {
            return error(400, "The title is taken or too long");
        }
        // The stored text is not the text that was sent.
        let storage =
            storage.replace(r#"ac:name="code""#, r#"ac:name="code" ac:macro-id="1""#).replace('é', "&eacute;");
        let Some(id) = id else {
            assert_eq!(sent["spaceId"], "7");
            let id = self.create(sent["parentId"].as_str().unwrap().parse().unwrap(), title, &storage);
            let is_lost = std::mem::take(&mut self.loses_an_answer);
            return if is_lost { error(502, "Bad gateway") } else { Answer::new(200, self.show(id, &HashMap::new())) };
        };
        if let Some((old, new)) = self.overtakes.take() {
            self.edit(id, old, new);
        }
        let page = self.pages.get_mut(&id).unwrap();
        if sent["version"]["number"] != page.version + 1 || sent["id"] != id.to_string().as_str() {
            return error(409, "The version must be the next one");
        }
        *page = Page { title: title.into(), storage, version: page.version + 1, draft: None, ..page.clone() };
        Answer::new(200, self.show(id, &HashMap::new()))
    }
}
