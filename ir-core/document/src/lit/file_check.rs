//! The FileCheck directives of a file: what FileCheck would skip in silence, and their variables.

use std::sync::OnceLock;

use ir::{Diagnostic, Rule, TextRange};
use ropey::Rope;
use rustc_hash::{FxHashMap, FxHashSet};

use super::directive::{Fault, Line, Mention};
use crate::marked_lines::MarkedLines;

const USUAL_PREFIX: &str = "CHECK";

/// The runs of FileCheck that take their directives from the file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CheckRuns {
    pub runs: Vec<CheckRun>,
    /// Whether the file has RUN lines.
    pub is_stated: bool,
    /// Whether no substitution can hide a run, a prefix or a variable.
    pub is_whole: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CheckRun {
    pub prefixes: Vec<String>,
    /// Those given with `-D`.
    pub variables: Vec<String>,
    /// Whether a label ends the variables whose names do not start with `$`.
    pub has_scopes: bool,
}

impl Default for CheckRun {
    fn default() -> Self {
        Self { prefixes: vec![USUAL_PREFIX.into()], variables: Vec::new(), has_scopes: false }
    }
}

impl CheckRuns {
    pub(super) fn prefixes(&self) -> impl Iterator<Item = &str> {
        let assumed = (self.runs.is_empty() && !self.is_whole).then_some(USUAL_PREFIX);
        self.runs.iter().flat_map(|run| &run.prefixes).map(String::as_str).chain(assumed)
    }
}

pub struct FileCheck {
    runs: CheckRuns,
    lines: MarkedLines<Line>,
    /// Worked out on first use, and kept until a directive changes.
    bindings: OnceLock<Bindings>,
}

/// A line, and a mention in it.
type Spot = (usize, usize);

#[derive(Default)]
struct Bindings {
    /// Each use with a definition that it has in some run.
    bound: Vec<(Spot, Spot)>,
    /// With their lines, from whose starts their ranges count.
    warnings: Vec<(usize, Diagnostic)>,
}

/// A variable, as far as it is one thing: definitions and the uses that take their values.
pub struct Variable {
    pub name: String,
    /// The mention that it was asked for at.
    pub range: TextRange,
    /// Of that mention. Unset if the command line defines it, or nothing does.
    pub definition: Option<TextRange>,
    /// In text order, each with whether it is a definition.
    pub mentions: Vec<(TextRange, bool)>,
}

impl FileCheck {
    pub(crate) fn new(runs: &CheckRuns, text: &str) -> Self {
        let mark = if runs.runs.is_empty() { USUAL_PREFIX } else { "//" };
        let lines = MarkedLines::new(mark, text, |line| Line::read(line, runs));
        Self { runs: runs.clone(), lines, bindings: OnceLock::new() }
    }

    pub(crate) fn edit(&mut self, text: &Rope, old: TextRange, inserted: usize) {
        if self.lines.edit(text, old, inserted, |line| Line::read(line, &self.runs)) {
            self.bindings.take();
        }
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let warnings = if self.runs.is_stated { &self.bindings().warnings[..] } else { &[] };
        warnings.iter().cloned().map(|(line, mut warning)| {
            warning.ranges_mut().for_each(|range| *range = range.moved(self.lines.starts()[line]));
            warning
        })
    }

    pub fn variable_at(&self, offset: u32) -> Option<Variable> {
        let (line, column) = self.lines.at(offset)?;
        let spot = (line, self.mentions(line).iter().position(|mention| mention.range.touches(column))?);
        let definition = self.bindings().bound.iter().find(|(user, _)| *user == spot).map(|(_, defined)| *defined);
        let definition = definition.or(self.mention(spot).is_definition.then_some(spot));
        Some(Variable {
            name: self.mention(spot).name.clone(),
            range: self.range(spot),
            definition: definition.map(|spot| self.range(spot)),
            mentions: self
                .linked(spot)
                .into_iter()
                .map(|it| (self.range(it), self.mention(it).is_definition))
                .collect(),
        })
    }

    /// Whether every use would keep its definitions if `variable` had another name.
    pub fn can_rename(&self, variable: &Variable, name: &str) -> bool {
        let is_renamed = |spot| variable.mentions.binary_search_by_key(&self.range(spot), |it| it.0).is_ok();
        let renamed = self.bind(&|spot| if is_renamed(spot) { name } else { &self.mention(spot).name });
        renamed.bound == self.bindings().bound
            && !self.runs.runs.iter().any(|run| run.variables.iter().any(|it| it == name))
    }

    /// A use that two runs share ties their definitions together.
    fn linked(&self, spot: Spot) -> Vec<Spot> {
        let name = &self.mention(spot).name;
        let mut links: FxHashMap<Spot, Vec<Spot>> = FxHashMap::default();
        for &(user, defined) in self.bindings().bound.iter().filter(|(user, _)| self.mention(*user).name == *name) {
            links.entry(user).or_default().push(defined);
            links.entry(defined).or_default().push(user);
        }
        let (mut linked, mut pending) = (Vec::new(), vec![spot]);
        while let Some(spot) = pending.pop() {
            linked.push(spot);
            pending.extend(links.remove(&spot).unwrap_or_default());
        }
        linked.sort_by_key(|&spot| self.range(spot));
        linked.dedup();
        linked
    }

    fn mentions(&self, line: usize) -> &[Mention] {
        match &self.lines.items()[line] {
            Line::Directive { mentions, .. } => mentions,
            Line::Skipped { .. } => &[],
        }
    }

    fn mention(&self, (line, index): Spot) -> &Mention {
        &self.mentions(line)[index]
    }

    fn range(&self, spot: Spot) -> TextRange {
        self.mention(spot).range.moved(self.lines.starts()[spot.0])
    }

    fn bindings(&self) -> &Bindings {
        self.bindings.get_or_init(|| {
            let mut bindings = self.bind(&|spot| &self.mention(spot).name);
            bindings.warnings.extend(self.skipped());
            bindings
        })
    }

    fn bind<'a>(&'a self, name_of: &dyn Fn(Spot) -> &'a str) -> Bindings {
        let (mut bindings, usual) = (Bindings::default(), [CheckRun::default()]);
        for run in if self.runs.runs.is_empty() { &usual[..] } else { &self.runs.runs } {
            let mut defined: FxHashMap<&str, Spot> = FxHashMap::default();
            for (line, suffix) in self.in_order_of_matching(run) {
                if suffix == "-LABEL" && run.has_scopes {
                    defined.retain(|name, _| name.starts_with('$'));
                }
                for (index, mention) in self.mentions(line).iter().enumerate() {
                    let (spot, name) = ((line, index), name_of((line, index)));
                    if mention.is_definition {
                        defined.insert(name, spot);
                    } else if let Some(&definition) = defined.get(name) {
                        bindings.bound.push((spot, definition));
                    } else if self.runs.is_whole && !run.variables.iter().any(|given| given == name) {
                        let message = format!("undefined variable: {name}");
                        bindings
                            .warnings
                            .push((line, Diagnostic::new(Rule::UndefinedVariable, mention.range, message)));
                    }
                }
            }
        }
        bindings
    }

    /// The lines of a run, with their suffixes. A `-NOT` is tried only once what follows it has matched.
    fn in_order_of_matching(&self, run: &CheckRun) -> Vec<(usize, &'static str)> {
        let (mut ordered, mut waiting) = (Vec::new(), Vec::new());
        for (index, line) in self.lines.items().iter().enumerate() {
            match line {
                Line::Directive { prefix, suffix, .. } if run.prefixes.contains(prefix) => match *suffix {
                    "-NOT" => waiting.push((index, *suffix)),
                    "-DAG" => ordered.push((index, *suffix)),
                    "-LABEL" => ordered.extend(waiting.drain(..).chain([(index, *suffix)])),
                    _ => ordered.extend([(index, *suffix)].into_iter().chain(waiting.drain(..))),
                },
                _ => {}
            }
        }
        ordered.extend(waiting);
        ordered
    }

    /// A prefix that no run has is reported once.
    fn skipped(&self) -> impl Iterator<Item = (usize, Diagnostic)> {
        let mut unused = FxHashSet::default();
        self.lines.items().iter().enumerate().filter_map(move |(index, line)| {
            let Line::Skipped { range, written, fault } = line else { return None };
            let warn = |why: &str| {
                Diagnostic::new(Rule::SkippedDirective, *range, format!("FileCheck skips '{written}': {why}"))
            };
            let warning = match fault {
                Fault::NoColon => {
                    warn("no colon follows it directly").with_fix("Add the colon", TextRange::empty(range.end), ":")
                }
                Fault::DetachedColon(gap) => {
                    warn("no colon follows it directly").with_fix("Remove the blank", *gap, "")
                }
                Fault::Misspelt { meant } => warn("it is not a directive")
                    .with_note(None, format!("did you mean '{meant}'?"))
                    .with_fix(format!("Write '{meant}'"), *range, meant),
                Fault::SeveralSuffixes => warn("a directive takes only one suffix"),
                Fault::UnusedPrefix(prefix) if unused.insert(prefix) => {
                    warn(&format!("no RUN line has the prefix '{prefix}'"))
                }
                Fault::UnusedPrefix(_) => return None,
            };
            Some((index, warning))
        })
    }
}
