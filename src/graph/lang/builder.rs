//! What the languages' readers have in common: they describe scopes, bindings and mentions to a [`Builder`].

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::Node;
use crate::graph::facts::{
    Binding, Def, DefId, END, Expr, ExprId, FILE, Facts, NameId, OPAQUE, Ref, Scope, ScopeId, ScopeKind, TOP, UNKNOWN,
};
use crate::graph::{EdgeKind, Language, NodeKind, words};
use crate::text::display::shorten;

const SUMMARY_CHARACTERS: usize = 200;
const MAX_COMMENT_LINES: usize = 500;

/// Where in the file the reader is.
#[derive(Clone, Copy)]
pub(super) struct Position {
    pub scope: ScopeId,
    pub owner: DefId,
    /// The end of the innermost branch or loop.
    pub branch_end: u32,
    /// The type that `Self` or `super` starts from.
    pub class: ExprId,
    /// Inside an unnamed function, whose `return` is not the owner's.
    pub in_closure: bool,
    pub in_test: bool,
}

pub(super) struct Builder {
    pub facts: Facts,
    pub at: Position,
    /// The file's routers, by variable, each with its URL prefix.
    pub prefixes: FxHashMap<String, String>,
    /// The variables that are nodes, by the scope in which a name means one.
    pub variables: FxHashMap<(ScopeId, NameId), DefId>,
    /// The scopes of TypeScript's namespaces, whose variables are nodes as a module's are.
    pub namespaces: Vec<ScopeId>,
    names: FxHashMap<String, NameId>,
}

impl Builder {
    pub fn new(path: &str, language: Language, root: Node<'_>) -> Self {
        let in_test = is_test_file(path, language);
        let at = Position { scope: TOP, owner: FILE, branch_end: END, class: UNKNOWN, in_closure: false, in_test };
        let facts = Facts { exprs: vec![Expr::Unknown, Expr::Opaque], ..Facts::default() };
        let mut builder = Self {
            facts,
            at,
            prefixes: FxHashMap::default(),
            variables: FxHashMap::default(),
            namespaces: Vec::new(),
            names: FxHashMap::default(),
        };
        builder.facts.scopes.push(Scope { kind: ScopeKind::Module, parent: None, globs: Vec::new(), extends: None });
        builder.add_def(NodeKind::File, path.rsplit('/').next().unwrap_or(path), 1, root.last_line());
        let exports = builder.new_scope(ScopeKind::Members);
        let file = builder.def(FILE);
        (file.qualified, file.fields) = (path.to_owned(), exports);
        builder
    }

    pub fn finish(mut self) -> Facts {
        self.facts.bindings.sort_by_key(|binding| (binding.scope, binding.name, binding.from));
        self.facts
    }

    /// A syntax error can hide calls from a reader. What looks like one and was not read is left as unresolved.
    pub fn note_unread_calls(&mut self, source: &str, language: Language) {
        let mentions =
            self.facts.refs.iter().filter_map(|mention| Some((mention.line, self.facts.last_name(mention.to)?)));
        let read: FxHashSet<_> =
            mentions.chain(self.facts.defs.iter().map(|def| (def.line, def.name.as_str()))).collect();
        let comments: &[&str] = if language == Language::Python { &["#"] } else { &["//", "/*", "* "] };
        let mut unread = Vec::new();
        for (line, text) in (1..).zip(source.lines()) {
            let code =
                comments.iter().fold(text.trim_start(), |code, start| if code.starts_with(start) { "" } else { code });
            let heads = code
                .rsplit('(')
                .skip(1)
                .filter_map(|head| head.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next());
            unread.extend(
                heads.filter(|name| !name.is_empty() && !read.contains(&(line, name))).map(|name| (line, name)),
            );
        }
        for (line, name) in unread {
            let callee = self.member(UNKNOWN, name);
            self.refer(EdgeKind::Uses, callee, line);
        }
    }

    pub fn intern(&mut self, name: &str) -> NameId {
        if let Some(&id) = self.names.get(name) {
            return id;
        }
        let id = self.facts.names.len() as NameId;
        self.facts.names.push(name.to_owned());
        self.names.insert(name.to_owned(), id);
        id
    }

    pub fn add(&mut self, expr: Expr) -> ExprId {
        self.facts.exprs.push(expr);
        self.facts.exprs.len() as ExprId - 1
    }

    /// Applies `make` to an expression, unless nothing is known of it.
    pub fn wrap(&mut self, make: impl FnOnce(ExprId) -> Expr, inner: ExprId) -> ExprId {
        if inner == UNKNOWN { UNKNOWN } else { self.add(make(inner)) }
    }

    pub fn either(&mut self, mut options: Vec<ExprId>) -> ExprId {
        options.retain(|&option| option != UNKNOWN);
        options.dedup();
        if options.len() > 1 { self.add(Expr::Either(options)) } else { options.pop().unwrap_or(UNKNOWN) }
    }

    pub fn name(&mut self, name: &str, at: u32) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Name { name, scope: self.at.scope, at })
    }

    pub fn member(&mut self, of: ExprId, name: &str) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Member(of, name))
    }

    pub fn field(&mut self, of: ExprId, name: &str) -> ExprId {
        let name = self.intern(name);
        self.add(Expr::Field(of, name))
    }

    /// A value of a built-in type, whose name tells overloads apart.
    pub fn foreign(&mut self, name: &str) -> ExprId {
        let class = self.member(OPAQUE, name);
        self.add(Expr::Instance(class))
    }

    pub fn module(&mut self, spelling: &str) -> ExprId {
        let spelling = self.intern(spelling);
        self.add(Expr::Module(spelling))
    }

    /// A value of the type `name<arguments>`, where `plain` is one of the type without its arguments.
    pub fn generic(&mut self, name: &str, plain: ExprId, arguments: Vec<ExprId>) -> ExprId {
        let (Some(&first), Some(&last)) = (arguments.first(), arguments.last()) else { return plain };
        let meaning = words::lists(name).iter().find_map(|&list| {
            Some(match list {
                "union" => Expr::Either(arguments.clone()),
                "transparent" => Expr::Either(vec![first]),
                "sequence" => Expr::Sequence(first),
                "map" => Expr::Map(first, last),
                "tuple" if last == UNKNOWN && arguments.len() == 2 => Expr::Sequence(first),
                "tuple" => Expr::Tuple(arguments.clone()),
                "type" => Expr::TypeOf(first),
                "callable" => Expr::Returning(last),
                _ => return None,
            })
        });
        // The project may have a type of that name itself.
        meaning.map_or(plain, |meaning| {
            let meaning = self.add(meaning);
            self.either(vec![meaning, plain])
        })
    }

    pub fn refer(&mut self, kind: EdgeKind, to: ExprId, line: u32) -> ExprId {
        if to > OPAQUE {
            self.facts.refs.push(Ref { kind, from: self.at.owner, to, line });
        }
        to
    }

    /// Records a call, and the database access that it is if its receiver or first argument proves to be a model.
    pub fn call(&mut self, callee: ExprId, line: u32, first_argument: Option<ExprId>) -> ExprId {
        let Some(name) = self.facts.last_name(callee) else { return self.wrap(Expr::Call, callee) };
        let access = words::lists(name).iter().find_map(|&list| match list {
            "reads" => Some(EdgeKind::ReadsDb),
            "writes" => Some(EdgeKind::WritesDb),
            _ => None,
        });
        self.refer(EdgeKind::Calls, callee, line);
        if let Some(access) = access {
            let mut takes_model = true;
            if let Expr::Member(receiver, _) = *self.facts.spelled(callee) {
                self.refer(access, receiver, line);
                // `seen.add(user)` is no write; `session.add(user)` is.
                let receiver = self.facts.last_name(receiver).unwrap_or("").to_ascii_lowercase();
                takes_model = receiver.contains("sess") || ["db", "tx", "sa", "sqlalchemy"].contains(&&*receiver);
            }
            if let Some(argument) = first_argument.filter(|_| takes_model) {
                self.refer(access, argument, line);
            }
        }
        self.add(Expr::Call(callee))
    }

    /// Records a call of whichever overload suits the arguments.
    pub fn call_overloaded(&mut self, callee: ExprId, line: u32, arguments: Vec<ExprId>) -> ExprId {
        let first = arguments.first().copied();
        let chosen = self.wrap(|callee| Expr::Overload(callee, Some(arguments)), callee);
        self.call(chosen, line, first)
    }

    /// The function that `callee` expects as an argument, which says what a callback in that place is handed.
    pub fn expected_callback(&mut self, callee: ExprId, position: usize) -> ExprId {
        let declared = self.wrap(|callee| Expr::Parameter(callee, position as u32), callee);
        let Expr::Member(of, name) = *self.facts.spelled(callee) else { return declared };
        let handed = match self.facts.name(name) {
            // A promise is read as what it holds.
            "then" if position == 0 => return self.add(Expr::Taking(vec![of])),
            name if words::is("visits", name) => vec![self.wrap(Expr::Element, of)],
            name if words::is("compares", name) => vec![self.wrap(Expr::Element, of); 2],
            name if words::is("folds", name) => vec![UNKNOWN, self.wrap(Expr::Element, of)],
            _ => return declared,
        };
        let built_in = self.add(Expr::Taking(handed));
        self.either(vec![declared, built_in])
    }

    /// What a function takes at a position.
    pub fn parameter(&mut self, function: ExprId, position: usize) -> ExprId {
        match self.facts.expr(function) {
            Expr::Taking(parameters) => parameters.get(position).copied().unwrap_or(UNKNOWN),
            _ => self.wrap(|function| Expr::Parameter(function, position as u32), function),
        }
    }

    /// The type of a function.
    pub fn signature(&mut self, parameters: Vec<ExprId>, result: ExprId) -> ExprId {
        let sides = vec![self.add(Expr::Returning(result)), self.add(Expr::Taking(parameters))];
        self.either(sides)
    }

    /// Binds a name from a byte position on.
    pub fn bind(&mut self, name: &str, value: ExprId, from: u32) {
        let (scope, name) = (self.at.scope, self.intern(name));
        let certain_until = self.at.branch_end;
        self.facts.bindings.push(Binding { scope, name, value, from, certain_until, narrows: false });
    }

    /// Binds a name throughout a scope, beside any others of that name.
    pub fn declare(&mut self, scope: ScopeId, name: &str, value: ExprId) {
        let name = self.intern(name);
        self.facts.bindings.push(Binding { scope, name, value, from: 0, certain_until: 0, narrows: false });
    }

    /// Gives a name a narrower type between two positions.
    pub fn narrow(&mut self, name: &str, value: ExprId, from: u32, until: u32) {
        let (scope, name) = (self.at.scope, self.intern(name));
        self.facts.bindings.push(Binding { scope, name, value, from, certain_until: until, narrows: true });
    }

    /// Records an import, and returns what its name stands for.
    pub fn import(&mut self, what: ExprId, line: u32) -> ExprId {
        self.refer(EdgeKind::Imports, what, line);
        self.wrap(Expr::Alias, what)
    }

    pub fn import_all(&mut self, scope: ScopeId, module: ExprId, line: u32) {
        self.refer(EdgeKind::Imports, module, line);
        self.facts.scopes[scope as usize].globs.push(module);
    }

    pub fn new_scope(&mut self, kind: ScopeKind) -> ScopeId {
        self.facts.scopes.push(Scope { kind, parent: Some(self.at.scope), globs: Vec::new(), extends: None });
        self.facts.scopes.len() as ScopeId - 1
    }

    /// A scope whose members belong to the type `target`.
    pub fn extension(&mut self, target: ExprId, interface: ExprId) -> ScopeId {
        let scope = self.new_scope(ScopeKind::Members);
        self.facts.scopes[scope as usize].extends = Some((target, interface));
        scope
    }

    pub fn within<T>(&mut self, position: Position, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.at, position);
        let result = read(self);
        self.at = outer;
        result
    }

    pub fn scoped<T>(&mut self, kind: ScopeKind, read: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, in_closure) = (self.new_scope(kind), self.at.in_closure || kind == ScopeKind::Function);
        self.within(Position { scope, in_closure, branch_end: END, ..self.at }, read)
    }

    /// Reads code in which the members of `class`, if it is known, need no receiver. For C++ it may be a namespace.
    pub fn inside_class<T>(&mut self, class: ExprId, read: impl FnOnce(&mut Self) -> T) -> T {
        if class == UNKNOWN {
            return read(self);
        }
        let (members, instance) = (self.new_scope(ScopeKind::Block), self.add(Expr::Instance(class)));
        self.facts.scopes[members as usize].globs.push(instance);
        self.within(Position { scope: members, class, ..self.at }, read)
    }

    /// Makes a scope's names part of a package that other files add to.
    pub fn share(&mut self, scope: ScopeId, package: &str) {
        let package = self.intern(package);
        self.facts.packages.push((scope, package));
    }

    pub fn sign(&mut self, id: DefId, head: &str) {
        self.def(id).signature = one_line(head.trim_end().trim_end_matches(['=', ';', '{']));
    }

    pub fn def(&mut self, id: DefId) -> &mut Def {
        &mut self.facts.defs[id as usize]
    }

    pub fn add_def(&mut self, kind: NodeKind, name: &str, line: u32, last_line: u32) -> DefId {
        let Position { owner: mut parent, scope, in_test: is_test, .. } = self.at;
        if kind == NodeKind::Route && self.facts.def(parent).kind.is_variable() {
            parent = self.facts.def(parent).parent;
        }
        let qualified = if parent == FILE || kind == NodeKind::Route {
            name.to_owned()
        } else {
            format!("{}.{name}", self.facts.def(parent).qualified)
        };
        self.facts.defs.push(Def {
            kind,
            name: name.to_owned(),
            qualified,
            parent,
            line,
            first_line: line,
            last_line,
            signature: String::new(),
            doc: String::new(),
            home: scope,
            body: scope,
            fields: scope,
            bases: Vec::new(),
            parameters: Vec::new(),
            returns: Vec::new(),
            is_variadic: false,
            is_private: false,
            is_property: false,
            is_interface: false,
            is_test,
        });
        self.facts.defs.len() as DefId - 1
    }

    /// Adds a class or a function with its scopes. Returns it, and an expression for it.
    pub fn define(&mut self, kind: NodeKind, name: Node<'_>, whole: Node<'_>) -> (DefId, ExprId) {
        let id = self.add_def(kind, name.string().unwrap_or(name.text()), name.line(), whole.last_line());
        let body = self.new_scope(if kind.is_class() { ScopeKind::Members } else { ScopeKind::Function });
        let fields = if kind.is_class() { self.new_scope(ScopeKind::Members) } else { body };
        let head = whole.field("body").map_or_else(
            || whole.text().lines().next().unwrap_or(""),
            |body| whole.source(whole.start(), body.start()).split("\n\n").next().unwrap_or(""),
        );
        let def = self.def(id);
        (def.body, def.fields, def.first_line) = (body, fields, whole.line().min(name.line()));
        def.signature = one_line(head.trim_end().trim_end_matches([':', '{', ';']));
        (id, self.add(Expr::Def(id)))
    }

    /// Adds a constant or a variable, unless this scope has it. Its signature ends before `initial`, which may be a
    /// secret.
    pub fn variable(&mut self, kind: NodeKind, name: Node<'_>, whole: Node<'_>, initial: Option<Node<'_>>) -> DefId {
        let key = (self.at.scope, self.intern(name.text()));
        if let Some(&known) = self.variables.get(&key) {
            let again = self.add(Expr::Def(known));
            self.refer(EdgeKind::Uses, again, name.line());
            return known;
        }
        let id = self.add_def(kind, name.text(), name.line(), whole.last_line());
        let head = whole.source(whole.start(), initial.map_or(whole.end(), Node::start));
        self.sign(id, head);
        self.variables.insert(key, id);
        id
    }

    /// What to bind a name to: `value`, as held by the name's node if it has one.
    pub fn held(&mut self, name: &str, value: ExprId) -> ExprId {
        let key = (self.at.scope, self.intern(name));
        self.variables.get(&key).copied().map_or(value, |variable| self.add(Expr::Variable(variable, value)))
    }

    /// Reads code whose mentions are `owner`'s, if there is one.
    pub fn owned_by<T>(&mut self, owner: Option<DefId>, read: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Position { owner: owner.unwrap_or(self.at.owner), ..self.at }, read)
    }

    /// The position inside a definition.
    pub fn body(&self, owner: DefId) -> Position {
        Position { scope: self.facts.def(owner).body, owner, branch_end: END, in_closure: false, ..self.at }
    }

    /// Takes a definition's summary from the first line of the comment above it.
    pub fn comment_above(&mut self, id: DefId, node: Node<'_>) {
        let above = node.source(0, node.start()).rsplit('\n').skip(1).take(MAX_COMMENT_LINES).map(str::trim);
        let comment = above
            .skip_while(|line| line.starts_with(['#', '@']) && !line.contains("define "))
            .take_while(|line| line.starts_with("//") || line.starts_with("/*") || line.starts_with('*'));
        let lines = comment.map(|line| line.trim_matches(['/', '*', '!', ' ']));
        self.def(id).doc = one_line(lines.filter(|line| !line.is_empty()).last().unwrap_or(""));
    }

    /// Takes the file's summary from its opening comment.
    pub fn opening_comment(&mut self, root: Node<'_>, marker: &str) {
        let line = root.text().lines().take(30).find(|line| line.starts_with(marker)).unwrap_or("");
        self.def(FILE).doc = one_line(line.trim_matches(['/', '*', '!', ' ']));
    }

    pub fn returns(&mut self, value: ExprId) {
        if !self.at.in_closure && value != UNKNOWN {
            self.def(self.at.owner).returns.push(value);
        }
    }
}

/// Whether a name is written as constants are by custom.
pub(super) fn is_capitals(name: &str) -> bool {
    name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

pub(super) fn one_line(text: &str) -> String {
    let mut line = String::new();
    for word in text.split_whitespace().take(SUMMARY_CHARACTERS) {
        if !line.is_empty() && !line.ends_with('(') && !word.starts_with(')') {
            line.push(' ');
        }
        line.push_str(word);
    }
    if line.len() > SUMMARY_CHARACTERS { shorten(&line, SUMMARY_CHARACTERS).into_owned() } else { line }
}

fn is_test_file(path: &str, language: Language) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    // In Python a package called `test` is as likely to be a library for testing.
    let holds_tests = |folder| words::is("test-folder", folder) && (folder != "test" || language != Language::Python);
    folder.split('/').any(holds_tests)
        || stem.starts_with("test_")
        || ["tests", "conftest"].contains(&stem)
        || ["_test", "_unittest", ".test", ".spec"].iter().any(|ending| stem.ends_with(ending))
}
