//! The paths that the common file programs change, told from their arguments.
//!
//! Each function gives `None` for a use that it does not understand, and then the working folder is kept on a guess.

use std::path::{Path, PathBuf};

use super::Extent::{Itself, Prefixed, Tree};
use super::Touch::{Attributes, MayRemove, Moves, Removes, Writes};
use super::words::Words;
use super::{Call, Extent, Ground, Reach, Touch, is_in};
use crate::pipeline::undo::survey::Gap;
use crate::pipeline::undo::{git, state};
use crate::sys::paths;

struct Teller<'a> {
    call: &'a Call,
    folder: PathBuf,
    reach: &'a mut Reach,
}

pub(super) fn tell(call: &Call, reach: &mut Reach) -> Option<()> {
    let mut teller = Teller { call, folder: call.folder.clone(), reach };
    match call.program() {
        "git" => teller.git(),
        _ if !call.is_literal => None,
        "cp" | "mv" | "ln" => teller.place(),
        "rm" | "unlink" => teller.operands("", Removes, "-r -R --recursive"),
        "rmdir" => teller.rmdir(),
        "mkdir" | "mkfifo" => teller.operands("-m --mode", Attributes, ""),
        "touch" => teller.operands("-d -r -t --date --reference --time", Attributes, ""),
        "chmod" | "chown" | "chgrp" => teller.operands("--from --reference", Attributes, "-R --recursive"),
        "tee" => teller.operands("", Writes, ""),
        "truncate" => teller.operands("-r -s --reference --size", Writes, ""),
        "shred" => teller.shred(),
        "dd" => teller.all(call.arguments().iter().filter_map(|word| word.strip_prefix("of=")), Itself, Writes),
        "sort" => teller.all(teller.words("-k -o -S -t -T --output").values("-o --output"), Itself, Writes),
        "uniq" => teller.all(teller.words("-f -s -w").operands.into_iter().skip(1), Itself, Writes),
        "gzip" | "gunzip" => teller.compress("gz"),
        "bzip2" | "bunzip2" => teller.compress("bz2"),
        "xz" | "unxz" => teller.compress("xz"),
        "split" => teller.split(),
        "sed" => teller.sed(),
        "tar" => teller.tar(),
        "find" => teller.find(),
        "curl" => teller.curl(),
        "wget" => teller.wget(),
        "zyra" | "zwiz" => teller.own(),
        _ => None,
    }
}

/// What a manifest's rating of uploads leaves out: it is about sending the user's files.
pub(super) fn changes_another_machine(call: &Call) -> bool {
    match call.program() {
        "git" => matches!(Words::parse(call.arguments(), "-C -c").operands.first(), Some(&("push" | "send-pack"))),
        "curl" => {
            let words = Words::parse(call.arguments(), "-A -H -o -u -X --request");
            let sends = words.has("-d -F -T --data-binary --data-raw --data-urlencode --form --json --upload-file");
            sends && !words.has("-G --get")
                || words.values("-X --request").iter().any(|it| !matches!(*it, "GET" | "HEAD"))
        }
        _ => false,
    }
}

impl<'a> Teller<'a> {
    fn words(&self, valued: &str) -> Words<'a> {
        Words::parse(self.call.arguments(), valued)
    }

    fn add(&mut self, name: impl AsRef<Path>, extent: Extent, touch: Touch) {
        // An empty word would stand for the whole folder.
        if !name.as_ref().as_os_str().is_empty() {
            self.reach.spares_objects &= extent != Tree;
            self.reach.add(&self.folder.join(name), extent, touch, Ground::Told);
        }
    }

    fn all(&mut self, names: impl IntoIterator<Item = impl AsRef<Path>>, extent: Extent, touch: Touch) -> Option<()> {
        names.into_iter().for_each(|name| self.add(name, extent, touch));
        Some(())
    }

    fn operands(&mut self, valued: &str, touch: Touch, recursive: &str) -> Option<()> {
        let words = self.words(valued);
        self.all(&words.operands, if words.has(recursive) { Tree } else { Itself }, touch)
    }

    fn place(&mut self) -> Option<()> {
        let (program, words) =
            (self.call.program(), self.words("-t -S --target-directory --suffix --no-preserve --sparse"));
        let mut sources = words.operands.clone();
        let target = match words.values("-t --target-directory").pop() {
            Some(folder) => folder,
            None if program == "ln" && sources.len() == 1 => ".",
            None => sources.pop()?,
        };
        let target = self.folder.join(target);
        let is_into = target.is_dir() && !words.has("-T --no-target-directory");
        let touch = if program == "cp" { Writes } else { Removes };
        // `ln -n` replaces a link to a folder.
        self.add(&target, Itself, touch);
        for source in sources {
            let name = match Path::new(source) {
                _ if words.has("--parents") => Some(source.trim_start_matches('/').as_ref()),
                // `cp -r a/. b` copies what is in `a`.
                _ if source.trim_end_matches('/').ends_with("/.") => None,
                path => path.file_name(),
            };
            let place = if is_into { target.join(name.unwrap_or_default()) } else { target.clone() };
            self.add(&place, Tree, touch);
            if words.has("-b -S --backup --suffix") {
                self.add(&place, Prefixed, touch);
            }
            if program == "mv" {
                let from = paths::located(&self.folder.join(source));
                let is_rename = state::device(&from) == state::device(&paths::real(&target));
                self.add(source, Tree, if is_rename { Moves } else { Removes });
            }
        }
        Some(())
    }

    fn rmdir(&mut self) -> Option<()> {
        let words = self.words("");
        let depth = if words.has("-p --parents") { usize::MAX } else { 1 };
        self.all(words.operands.iter().flat_map(|name| Path::new(*name).ancestors().take(depth)), Itself, Removes)
    }

    fn shred(&mut self) -> Option<()> {
        self.reach.destroy("shred");
        self.operands("-n -s --iterations --random-source --size", Writes, "")
    }

    /// These refuse a file that has another link, so it is copied.
    fn compress(&mut self, extension: &str) -> Option<()> {
        let words = self.words("-S -T -F -C -M --suffix --threads --format --check");
        if words.has("-c -l -t --stdout --to-stdout --list --test") {
            return Some(());
        } else if words.has("-N -S -F --name --suffix --format --files --files0") {
            return None;
        }
        for name in &words.operands {
            let (path, packed) = (Path::new(*name), format!("{name}.{extension}"));
            self.add(path, if words.has("-r --recursive") { Tree } else { Itself }, Writes);
            self.add(&packed, Itself, Writes);
            if self.call.program().contains("un") || words.has("-d --decompress --uncompress") {
                // `a.tgz` becomes `a.tar`.
                let is_tar = path.extension().is_some_and(|it| it.as_encoded_bytes().starts_with(b"t"));
                self.add(path.with_extension(if is_tar { "tar" } else { "" }), Itself, Writes);
                self.add(format!("{name}.out"), Itself, Writes);
            }
        }
        Some(())
    }

    fn split(&mut self) -> Option<()> {
        let words = self.words(
            "-a -b -C -l -n -t --additional-suffix --bytes --filter --line-bytes --lines --number --separator \
             --suffix-length",
        );
        let prefix = words.operands.get(1).copied().unwrap_or("x");
        if words.has("--filter") || prefix.is_empty() || prefix.ends_with('.') && prefix.trim_matches('.').is_empty() {
            return None;
        }
        self.all([prefix], if prefix.ends_with('/') { Tree } else { Prefixed }, Writes)
    }

    fn sed(&mut self) -> Option<()> {
        let words = self.words("-e -f -l -i? --expression --file --line-length");
        let (mut scripts, mut files) = (words.values("-e --expression"), words.operands.clone());
        if scripts.is_empty() && !files.is_empty() {
            scripts.push(files.remove(0));
        }
        let suffixes = words.values("-i --in-place");
        if words.has("-f --file") || !scripts.into_iter().all(is_plain_sed) || suffixes.concat().contains(['*', '/']) {
            return None;
        }
        for file in files.into_iter().filter(|_| words.has("-i --in-place")) {
            self.add(file, Itself, Writes);
            self.all(suffixes.iter().map(|suffix| format!("{file}{suffix}")), Itself, Writes);
        }
        Some(())
    }

    fn tar(&mut self) -> Option<()> {
        const VALUED: &str = "-b -C -f -F -g -H -I -K -L -N -T -V -X --file --directory --exclude --exclude-from \
                              --files-from --format --group --index-file --mode --mtime --owner --strip-components \
                              --transform --volno-file";
        // In `tar czf a.tgz`, the letters take their values from the words that follow.
        let (mut spelled, mut rest) = (Vec::new(), self.call.arguments().iter().cloned().peekable());
        for letter in rest.next_if(|first| !first.starts_with('-')).unwrap_or_default().chars() {
            let option = format!("-{letter}");
            let value = VALUED.split(' ').any(|name| name == option).then(|| rest.next()).flatten();
            spelled.extend([option].into_iter().chain(value));
        }
        spelled.extend(rest);
        let words = Words::parse(&spelled, VALUED);
        let folders = words.values("-C --directory");
        let runs_programs = words.has("-I -F --use-compress-program --to-command --info-script --checkpoint-action");
        let is_incremental = spelled.iter().any(|word| word.starts_with("--listed"));
        if runs_programs || is_incremental || folders.len() > 1 || words.has("-P --absolute-names --backup") {
            return None;
        }
        self.all(words.values("-g --index-file --volno-file"), Itself, Writes);
        let folder = self.folder.join(folders.first().unwrap_or(&"."));
        if words.has("-x --extract --get") {
            if !words.has("-O --to-stdout") {
                // It takes a file away before it writes one of that name.
                let touch = if words.has("--overwrite") { Writes } else { MayRemove };
                self.reach.spares_objects = false;
                self.reach.add(&folder, Tree, touch, Ground::Guessed);
            }
        } else if words.has("-c -r -u -A --create --append --update --catenate --concatenate --delete") {
            self.all(words.values("-f --file"), Itself, Writes);
            if words.has("--remove-files") {
                (!words.has("-T --files-from")).then_some(())?;
                self.all(words.operands.iter().map(|name| folder.join(name)), Tree, Removes);
                self.all(&words.operands, Tree, Removes);
            }
        }
        Some(())
    }

    fn find(&mut self) -> Option<()> {
        let words = self.call.arguments();
        let has = |class: &str| words.iter().any(|word| is_in(class, word));
        let deletes = words.iter().any(|word| word == "-delete");
        let runs = words.iter().any(|word| word.starts_with("-exec") || word.starts_with("-ok"));
        if runs || deletes && (has("find_unsure") || words.iter().any(|word| word.starts_with("-newerc"))) {
            return None;
        }
        self.all(words.windows(2).filter(|pair| is_in("find_outputs", &pair[0])).map(|pair| &pair[1]), Itself, Writes);
        if deletes {
            let after_options =
                words.iter().skip_while(|word| matches!(word.as_str(), "-H" | "-P" | "-O1" | "-O2" | "-O3"));
            let mut starts: Vec<_> = after_options
                .map(String::as_str)
                .take_while(|it| !it.starts_with('-') && !["(", "!"].contains(it))
                .collect();
            starts.extend(starts.is_empty().then_some("."));
            self.all(starts, Tree, MayRemove);
        }
        Some(())
    }

    fn curl(&mut self) -> Option<()> {
        const OUTPUTS: &str = "-c -D --alt-svc --cookie-jar --dump-header --etag-save --hsts --libcurl --stderr \
                               --trace --trace-ascii";
        let valued = format!("{OUTPUTS} -o --output --output-dir -A -b -C -d -e -E -F -H -K -m -r -T -u -w -x -X -z");
        let words = self.words(&valued);
        let mut names: Vec<_> = words.values("-o --output");
        if words.has("-O --remote-name-all") {
            names.extend(words.operands.iter().filter_map(|url| last_segment(url)));
        }
        let is_pattern = names.iter().chain(&words.operands).any(|word| word.contains(['[', '{']));
        if words.has("-J -K --remote-header-name --config --no-clobber") || is_pattern && !names.is_empty() {
            return None;
        }
        let folder = PathBuf::from(words.values("--output-dir").pop().unwrap_or("."));
        self.all(names.iter().map(|name| folder.join(name)), Itself, Writes);
        self.all(words.values(OUTPUTS), Itself, Writes)
    }

    fn wget(&mut self) -> Option<()> {
        const OUTPUTS: &str = "-O -o -a --output-document --output-file --append-output --save-cookies";
        let words = self.words(&format!("{OUTPUTS} -P --directory-prefix -t -T -U -w"));
        let names_others = "-b -e -i -m -p -r -x --background --execute --input-file --mirror --page-requisites \
                            --recursive --force-directories --content-disposition --trust-server-names";
        if words.has(names_others) {
            return None;
        } else if !words.has("-O --output-document") {
            // It adds a number to a name that is taken.
            let folder = PathBuf::from(words.values("-P --directory-prefix").pop().unwrap_or("."));
            let names = words.operands.iter().map(|url| last_segment(url).unwrap_or("index.html"));
            let starts = names.map(|name| name.split('%').next().filter(|start| !start.is_empty()));
            self.all(starts.collect::<Option<Vec<_>>>()?.iter().map(|name| folder.join(name)), Prefixed, Writes);
        }
        self.all(words.values(OUTPUTS), Itself, Writes)
    }

    fn own(&mut self) -> Option<()> {
        match self.call.arguments().first()?.as_str() {
            // An undo that recorded itself would stand in the way of the next one.
            "undo" | "redo" => Some(()),
            command @ ("memory" | "key" | "trust" | "sandbox" | "recipe") if self.call.outputs.is_empty() => {
                self.reach.object(Gap::Elsewhere, format!("what `zyra {command}` changes in its own records"));
                Some(())
            }
            _ => None,
        }
    }

    fn git(&mut self) -> Option<()> {
        let mut rest = self.call.arguments().iter().map(String::as_str);
        let command = loop {
            match rest.next()? {
                "-C" => self.folder.push(rest.next()?),
                "-c" => drop(rest.next()),
                "--no-pager" | "-P" | "--paginate" | "-p" | "--no-optional-locks" => {}
                "--version" | "--help" => return Some(()),
                word => break (!word.starts_with('-')).then_some(word)?,
            }
        };
        let rest: Vec<_> = rest.collect();
        let words = Words::parse(&rest, "-b -m --branch --depth --message --origin");
        if is_in("git_readers", command) && !rest.iter().any(|word| word.starts_with("--output")) {
            return Some(());
        } else if command == "clone" && self.call.is_literal && !words.has("--bare --mirror --separate-git-dir") {
            let names = words.operands.iter().filter_map(|word| word.trim_end_matches('/').rsplit(['/', ':']).next());
            let place = words.operands.last().filter(|_| words.operands.len() > 1).copied();
            let places = names.map(|name| name.trim_end_matches(".git")).take(1).chain(place);
            let is_free = |name: &&str| !self.folder.join(name).read_dir().is_ok_and(|mut all| all.next().is_some());
            let places: Vec<_> = places.filter(is_free).collect();
            return self.all(places, Tree, Writes);
        } else if command == "config" && words.has("--global --system") {
            self.reach.object(Gap::Elsewhere, "changes to git's settings outside the repository".to_owned());
            return Some(());
        }
        let top = crate::sys::git::top(&paths::real(&self.folder))?.to_owned();
        let own = git::folder(&top);
        self.reach.spares_objects &= !is_in("git_pruners", command);
        self.reach.add(&own, Tree, Writes, Ground::Told);
        let is_pattern = |name: &&str| name.starts_with(':') || name.contains(['*', '?', '[']);
        let has_plain_paths =
            self.call.is_literal && !words.operands.iter().any(is_pattern) && !words.has("--pathspec-from-file");
        let (touch, ground) = match command {
            // A hook may format the files.
            "commit" if own.join("hooks/pre-commit").exists() => (Writes, Ground::Guessed),
            _ if is_in("git_own", command) && !words.has("--file") => return Some(()),
            "stash" if matches!(words.operands.first(), Some(&("drop" | "clear" | "list" | "show"))) => return Some(()),
            "reset" if !words.has("--hard --merge --keep") => return Some(()),
            "rm" | "mv" | "restore" if has_plain_paths => {
                words
                    .operands
                    .iter()
                    .for_each(|name| self.reach.add(&self.folder.join(name), Tree, MayRemove, Ground::Told));
                return Some(());
            }
            // These take ignored files too, caches among them.
            "clean" => (MayRemove, Ground::Told),
            "stash" if words.has("-a --all") => (MayRemove, Ground::Told),
            // Git takes a file away before it writes one of that name.
            "checkout" | "switch" | "reset" | "restore" | "stash" | "rm" | "mv" | "merge" | "pull" | "rebase"
            | "revert" | "cherry-pick" | "am" | "apply" => (MayRemove, Ground::Guessed),
            _ => {
                self.reach.add_named(self.call, Ground::Guessed);
                (Writes, Ground::Guessed)
            }
        };
        self.reach.add(&top, Tree, touch, ground);
        Some(())
    }
}

/// The name that a download gets.
fn last_segment(url: &str) -> Option<&str> {
    let path = url.split(['?', '#']).next()?;
    let (_, path) = path.split_once("://").map_or(path, |(_, rest)| rest).split_once('/')?;
    path.rsplit('/').find(|segment| !segment.is_empty())
}

/// Whether a script surely neither writes a file (`w`) nor runs a command (`e`).
fn is_plain_sed(script: &str) -> bool {
    let mut rest = script.chars();
    let skip_to = |rest: &mut std::str::Chars<'_>, end: char| loop {
        match rest.next()? {
            '\\' => drop(rest.next()),
            found if found == end => return Some(()),
            _ => {}
        }
    };
    while let Some(character) = rest.next() {
        let is_closed = match character {
            'w' | 'W' | 'e' | '\\' => return false,
            '/' => skip_to(&mut rest, '/'),
            's' | 'y' => rest.next().and_then(|end| skip_to(&mut rest, end).and_then(|()| skip_to(&mut rest, end))),
            _ => Some(()),
        };
        if is_closed.is_none() {
            return false;
        }
    }
    true
}
