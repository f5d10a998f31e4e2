//! Names as speech recognition writes them: "docs slash notes dot txt".

use crate::planner::tasks::look::Look;

const SIGNS: [(&str, char); 5] = [("dot", '.'), ("slash", '/'), ("dash", '-'), ("hyphen", '-'), ("underscore", '_')];
/// After one of these, a name need not exist yet.
const BEFORE_A_NEW_NAME: [&str; 5] = ["to", "as", "into", "called", "named"];
/// "to the dot files" names nothing.
const ARTICLES: [&str; 6] = ["the", "a", "an", "all", "any", "my"];

/// The text with its dictated names written out, if it has any.
pub(in crate::planner::tasks) fn written_out(text: &str, look: &Look<'_>) -> Option<String> {
    let words: Vec<_> = text.split(' ').collect();
    // What is quoted is meant letter for letter.
    if text.contains(['"', '`', '“']) || text.contains(" '") || !words.iter().any(|word| sign(word).is_some()) {
        return None;
    }
    let (mut written, mut rest) = (Vec::<String>::new(), &words[..]);
    while let [first, after @ ..] = rest {
        let (mut name, mut left) = ((*first).to_owned(), after);
        while let [word, next, more @ ..] = left
            && let Some(sign) = sign(word)
        {
            (name, left) = (format!("{name}{sign}{next}"), more);
        }
        let bare = name.trim_end_matches([',', ';', '?', '!', '.']);
        let is_new = written.last().is_some_and(|before| BEFORE_A_NEW_NAME.contains(&&**before))
            && bare.contains('.')
            && !ARTICLES.contains(first);
        let is_here = || look.has(bare) || look.tree(".").entries.iter().any(|entry| entry.name() == bare);
        if left.len() == after.len() || !is_new && !is_here() {
            written.push((*first).to_owned());
            rest = after;
            continue;
        }
        // The slash often goes unsaid: "docs notes dot txt".
        while let Some(folder) = written.pop_if(|folder| is_below(folder, &name, look)) {
            name = format!("{folder}/{name}");
        }
        written.push(name);
        rest = left;
    }
    (written.len() < words.len()).then(|| written.join(" "))
}

fn sign(word: &str) -> Option<char> {
    SIGNS.iter().find(|(name, _)| *name == word).map(|(_, sign)| *sign)
}

/// Whether the name is in a folder of that name, and not also in the working folder.
fn is_below(folder: &str, name: &str, look: &Look<'_>) -> bool {
    let name = name.trim_end_matches([',', ';', '?', '!', '.']);
    let (path, ending) = (format!("{folder}/{name}"), format!("/{folder}/{name}"));
    !look.has(name) && (look.has(&path) || look.tree(".").entries.iter().any(|entry| entry.path.ends_with(&ending)))
}
