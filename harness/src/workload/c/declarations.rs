//! The top-level declarations of preprocessed C, and which of them a function needs.
//!
//! This goes by tokens and brackets alone. Whoever cuts a file with it checks the result.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// A directive, a literal, a word or one other character.
static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?m)^[ \t]*#.*|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|[\w$]+|\S"#).ok()
});

/// Each is followed by parentheses that declare nothing.
const ANNOTATIONS: &str = "__attribute__ __attribute __asm__ __asm asm _Alignas __typeof__ __typeof typeof _Static_assert";
const KEYWORDS: &str = "_Atomic _Bool _Complex _Noreturn _Thread_local __const __extension__ __inline __inline__ \
    __restrict __restrict__ __signed__ __thread __volatile__ char const double enum extern float inline int long \
    register restrict short signed static struct typedef union unsigned void volatile";

fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|it| it == word)
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_' || first == '$')
}

#[derive(Default)]
struct Declaration<'a> {
    span: Range<usize>,
    /// What it declares. A directive has none.
    names: Vec<&'a str>,
    words: HashSet<&'a str>,
    /// Its name, if it is the definition of a function.
    function: Option<&'a str>,
}

/// Reads one declaration, token by token.
#[derive(Default)]
struct Reader<'a> {
    declaration: Declaration<'a>,
    /// For each open bracket: the token before it, and the one before that.
    open: Vec<[&'a str; 3]>,
    /// The last three tokens outside annotations, the latest first.
    last: [&'a str; 3],
    /// The depth at which the annotation began that is being skipped.
    annotation: Option<usize>,
    is_in_initializer: bool,
}

impl<'a> Reader<'a> {
    fn declares(&self, word: &str, types: &HashSet<&str>) -> bool {
        let is_tag = |token| matches!(token, "struct" | "union" | "enum");
        match self.open[..] {
            _ if self.declaration.function.is_some() => false,
            [.., ["{", first, second]] if first == "enum" || second == "enum" => {
                matches!(self.last[0], "{" | ",")
            }
            _ if self.is_in_initializer
                || is_among(KEYWORDS, word)
                || types.contains(word)
                || is_tag(self.last[0]) =>
            {
                false
            }
            [] => true,
            // As in `int (*name)(void)`.
            [["(", ..]] => self.last[..2] == ["*", "("],
            _ => false,
        }
    }

    /// Says whether the token ends the declaration.
    fn read(&mut self, token: &'a str, types: &HashSet<&str>) -> bool {
        let [last, second, _] = self.last;
        if is_word(token) {
            self.declaration.words.insert(token);
            if is_among(ANNOTATIONS, token) {
                self.annotation.get_or_insert(self.open.len());
            } else if self.annotation.is_none() && self.declares(token, types) {
                self.declaration.names.push(token);
            }
        }
        match (token, self.open.is_empty()) {
            ("{", true) if last == ")" && !self.is_in_initializer => {
                self.declaration.function = self.declaration.names.last().copied()
            }
            ("{" | ";", _)
                if matches!(second, "struct" | "union" | "enum")
                    && self.declaration.function.is_none() =>
            {
                self.declaration.names.push(last)
            }
            ("=" | ",", true) => self.is_in_initializer = token == "=",
            _ => {}
        }
        match token {
            "(" | "[" | "{" => self.open.push([token, last, second]),
            ")" | "]" | "}" => drop(self.open.pop()),
            _ => {}
        }
        if self.annotation.is_none() {
            self.last = [token, last, second];
        } else if token == ")" && self.annotation == Some(self.open.len()) {
            self.annotation = None;
        }
        self.open.is_empty()
            && (token == ";" || (token == "}" && self.declaration.function.is_some()))
    }
}

pub(crate) struct Declarations<'a> {
    text: &'a str,
    all: Vec<Declaration<'a>>,
}

impl<'a> Declarations<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        let (mut all, mut types, mut reader, mut start) =
            (Vec::new(), HashSet::new(), Reader::default(), None);
        for token in TOKEN.iter().flat_map(|pattern| pattern.find_iter(text)) {
            if token.as_str().trim_start().starts_with('#') {
                all.extend(
                    start
                        .is_none()
                        .then(|| Declaration { span: token.range(), ..Declaration::default() }),
                );
                continue;
            }
            let first = *start.get_or_insert(token.start());
            if reader.read(token.as_str(), &types) {
                let declaration = Declaration {
                    span: first..token.end(),
                    ..std::mem::take(&mut reader).declaration
                };
                if declaration.words.contains("typedef") && declaration.function.is_none() {
                    types.extend(declaration.names.last());
                }
                all.push(declaration);
                start = None;
            }
        }
        Self { text, all }
    }

    /// The name and the text of each function that it defines, and where that lies.
    pub(crate) fn functions(&self) -> impl Iterator<Item = (&'a str, &'a str, Range<usize>)> {
        self.all
            .iter()
            .filter_map(|it| Some((it.function?, &self.text[it.span.clone()], it.span.clone())))
    }

    /// The text without what these functions do not need, and the words that are left in it.
    pub(crate) fn needed_by(&self, roots: &[&'a str]) -> (String, HashSet<&'a str>) {
        let mut by_name = HashMap::<&str, Vec<&Declaration<'a>>>::new();
        for declaration in &self.all {
            declaration
                .names
                .iter()
                .for_each(|name| by_name.entry(name).or_default().push(declaration));
        }
        let (mut needed, mut pending) = (HashSet::new(), roots.to_vec());
        while let Some(name) = pending.pop() {
            if needed.insert(name) {
                pending.extend(by_name.get(name).into_iter().flatten().flat_map(|it| &it.words));
            }
        }
        let is_kept = |it: &&Declaration<'_>| {
            self.text[it.span.clone()].trim_start().starts_with('#')
                || it.names.iter().any(|name| needed.contains(name))
        };
        let kept =
            self.all.iter().filter(is_kept).map(|it| format!("{}\n", &self.text[it.span.clone()]));
        (kept.collect(), needed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_keeps_only_what_it_needs() {
        let needed = [
            "typedef unsigned size;",
            "#pragma pack(1)",
            "typedef struct __attribute__((packed)) pair { size a; char b[2]; } pair_t;",
            "enum { FIRST = 1, SECOND };",
            "static int (*hook)(size unused);",
            "static const char brace[] = \"}\";",
            "static int helper(pair_t *p) { return p->a + SECOND + brace[0]; }",
            "int __attribute__((noinline)) f(void) { pair_t p = {0}; return helper(&p) + hook(1); }",
        ];
        let others = [
            "size length(const char *p) __asm__(\"x\");",
            "struct other { pair_t p; } table[2] = {{{0}}};",
            "int g(void) { return f(); }",
        ];
        let text = [&needed[..3], &others[..2], &needed[3..], &others[2..]].concat().join("\n");
        let declarations = Declarations::of(&text);
        assert_eq!(declarations.needed_by(&["f"]).0, needed.join("\n") + "\n");
        assert_eq!(Vec::from_iter(declarations.functions().map(|it| it.0)), ["helper", "f", "g"]);
    }
}
