//! One line, as FileCheck reads it.

use ir::TextRange;

use super::CheckRuns;
use crate::marked_lines::range_in;

const SUFFIXES: [&str; 7] = ["", "-NEXT", "-SAME", "-DAG", "-NOT", "-LABEL", "-EMPTY"];

/// Words with which people turn a directive off on purpose.
const SWITCHED_OFF: [&str; 8] = ["DISABLE", "TODO", "FIXME", "OFF", "SKIP", "IGNORE", "BROKEN", "XFAIL"];

/// Ranges count from the start of the line.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Line {
    Directive {
        prefix: String,
        suffix: &'static str,
        mentions: Vec<Mention>,
    },
    /// It looks like a directive, but FileCheck does not take it for one.
    Skipped {
        range: TextRange,
        written: String,
        fault: Fault,
    },
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Fault {
    NoColon,
    /// The blanks before its colon.
    DetachedColon(TextRange),
    Misspelt {
        meant: String,
    },
    SeveralSuffixes,
    UnusedPrefix(String),
}

/// A variable's name in a pattern.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Mention {
    pub name: String,
    pub range: TextRange,
    pub is_definition: bool,
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// What follows the colon behind `word`, and whether `{LITERAL}` comes in between.
fn pattern_behind<'a>(line: &'a str, word: &str) -> Option<(&'a str, bool)> {
    let rest = &line[range_in(line, word).end as usize..];
    let literal = rest.strip_prefix("{LITERAL}");
    Some((literal.unwrap_or(rest).strip_prefix(':')?, literal.is_some()))
}

/// The suffix that makes `word` a directive with this prefix.
fn suffix_of(word: &str, prefix: &str) -> Option<&'static str> {
    let rest = word.strip_prefix(prefix)?;
    let is_count = rest.strip_prefix("-COUNT-").is_some_and(|count| count.parse::<u32>().is_ok());
    if is_count { Some("") } else { SUFFIXES.into_iter().find(|suffix| *suffix == rest) }
}

impl Line {
    pub fn read(line: &str, runs: &CheckRuns) -> Option<Self> {
        let directive = |word| runs.prefixes().filter_map(|it| Some((it, suffix_of(word, it)?))).max();
        for word in line.split(|c| !is_in_word(c)) {
            let Some((pattern, is_literal)) = pattern_behind(line, word) else { continue };
            if matches!(word, "COM" | "RUN") {
                return None;
            } else if let Some((prefix, suffix)) = directive(word) {
                let mentions = if is_literal { Vec::new() } else { mentions(line, pattern) };
                return Some(Self::Directive { prefix: prefix.to_owned(), suffix, mentions });
            }
        }
        let comment = line.split_once("//").filter(|_| runs.is_stated)?.1.trim_start_matches(['/', ' ', '\t']);
        let word = comment.split(|c| !is_in_word(c)).next().filter(|word| !word.is_empty())?;
        let rest = &comment[word.len()..];
        let fault = match pattern_behind(line, word) {
            None if directive(word).is_some() && rest.starts_with('{') => {
                let written = &comment[..word.len() + rest.find("}:")? + 1];
                let fault = Fault::Misspelt { meant: format!("{word}{{LITERAL}}") };
                return Some(Self::Skipped { range: range_in(line, written), written: written.to_owned(), fault });
            }
            None if directive(word).is_none() || is_prose(word, rest, runs) => return None,
            None => match rest.split_once(':').filter(|(gap, _)| gap.trim().is_empty()) {
                Some((gap, _)) => Fault::DetachedColon(range_in(line, gap)),
                None => Fault::NoColon,
            },
            Some(_) => fault_of_word(word, runs)?,
        };
        Some(Self::Skipped { range: range_in(line, word), written: word.to_owned(), fault })
    }
}

/// A sentence may start with a bare prefix: "CHECK lines are generated".
fn is_prose(word: &str, rest: &str, runs: &CheckRuns) -> bool {
    let is_word = |word: &str| word.trim_end_matches(['.', ',']).chars().all(|c| c.is_alphabetic() || c == '-');
    let words: Vec<&str> = rest.split_whitespace().take(2).collect();
    let reads_as_words = !words.is_empty() && words.iter().all(|word| is_word(word)) && !rest.contains(['%', '@']);
    let is_bare = runs.prefixes().any(|prefix| prefix == word);
    is_bare && (reads_as_words && words.len() == 2 || rest.trim().is_empty() || !rest.starts_with([' ', '\t', ';']))
}

fn without_suffix(word: &str) -> &str {
    let counted = word.rsplit_once("-COUNT-").filter(|(_, count)| count.parse::<u32>().is_ok());
    counted.map(|(stem, _)| stem).or_else(|| SUFFIXES[1..].iter().find_map(|it| word.strip_suffix(it))).unwrap_or(word)
}

fn fault_of_word(word: &str, runs: &CheckRuns) -> Option<Fault> {
    let upper = word.to_ascii_uppercase();
    if upper.starts_with('X') || SWITCHED_OFF.iter().any(|off| upper.contains(off)) {
        return None;
    }
    let stem = without_suffix(word);
    if without_suffix(stem) != stem {
        return Some(Fault::SeveralSuffixes);
    }
    let valid = runs.prefixes().flat_map(|prefix| SUFFIXES.map(|suffix| format!("{prefix}{suffix}")));
    let distance = |valid: &String| strsim::damerau_levenshtein(&valid.to_ascii_uppercase(), &upper);
    // "Check:" starts a sentence, and "CHECK2" is a prefix of its own.
    let may_be_typo = word.len() >= 4
        && (word.contains('-') || !word.contains(|c: char| c.is_ascii_lowercase()))
        && !word.contains(|c: char| c.is_ascii_digit());
    let nearest = valid.filter(|valid| may_be_typo && valid.len() >= 5 && distance(valid) <= 1).min_by_key(distance);
    match nearest {
        Some(meant) => Some(Fault::Misspelt { meant }),
        None => (runs.is_whole && stem.starts_with("CHECK")).then(|| Fault::UnusedPrefix(stem.to_owned())),
    }
}

/// In the order in which they take effect.
fn mentions(line: &str, mut pattern: &str) -> Vec<Mention> {
    let mut mentions = Vec::new();
    let mut add = |name: &str, is_definition| {
        let body = name.strip_prefix('$').unwrap_or(name);
        if body.starts_with(|c: char| !c.is_ascii_digit()) && body.chars().all(|c| is_in_word(c) && c != '-') {
            mentions.push(Mention { name: name.to_owned(), range: range_in(line, name), is_definition });
        }
    };
    while let Some(start) = pattern.find(['{', '[']) {
        let rest = &pattern[start..];
        if rest.starts_with("{{") {
            pattern = rest.split_once("}}").map_or("", |(_, rest)| rest);
        } else if let Some(inside) = rest.strip_prefix("[[").filter(|inside| !inside.starts_with('[')) {
            let Some(end) = end_of_block(inside) else { break };
            let block = &inside[..end];
            pattern = &inside[end + 2..];
            let Some(numeric) = block.strip_prefix('#') else {
                add(block.split_once(':').map_or(block, |(name, _)| name), block.contains(':'));
                continue;
            };
            let without_format = numeric.split_once(',').filter(|(format, _)| format.trim_start().starts_with('%'));
            let numeric = without_format.map_or(numeric, |(_, rest)| rest);
            let (defined, expression) = numeric.split_once(':').unwrap_or(("", numeric));
            for name in expression.split(|c: char| !c.is_ascii_alphanumeric() && !"_$@%.".contains(c)) {
                if !line[range_in(line, name).end as usize..].trim_start().starts_with('(') {
                    add(name, false);
                }
            }
            add(defined.trim(), true);
        } else {
            pattern = &rest[1..];
        }
    }
    mentions
}

/// Where the `]]` is. Brackets in a regular expression nest.
fn end_of_block(text: &str) -> Option<usize> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0u32);
    while depth > 0 || !bytes.get(at..)?.starts_with(b"]]") {
        match bytes.get(at)? {
            b'\\' => at += 1,
            b'[' => depth += 1,
            b']' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        at += 1;
    }
    Some(at)
}
