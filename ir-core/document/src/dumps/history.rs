//! How an op changes from dump to dump.
//!
//! A pipeline dumps a function alone after some passes and within its module after others. So the previous state of a
//! function may be a part of a module's dump, and that of a module is its last dump with the functions dumped since.

use ir::{Attr, Name, OpId, OpName, TextRange};
use rustc_hash::FxHashMap;
use syntax::lexer;

use super::SectionKind;
use super::standalone::standalone;
use crate::markers::BANNER;
use crate::{Document, Section, text_between};

/// What `// -----// IR Dump After CSE (cse) //----- //` says.
pub struct Banner {
    /// "After CSE (cse)".
    pub title: String,
    /// The op that the pass ran on, where the whole module is printed: "'func.func' operation: @f".
    pub scope: Option<String>,
    pub range: TextRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Failed,
    Unchanged,
    /// Or no other dump tells.
    Changed,
}

pub struct Dump<'a> {
    pub section: &'a Section,
    pub banner: Banner,
    /// What it prints.
    pub op: Option<OpId>,
    /// The latest dump before it that shows the same op, and the op there.
    previous: Option<(usize, OpId)>,
}

/// The dumps of a file, in order.
pub struct Dumps<'a> {
    document: &'a Document,
    pub all: Vec<Dump<'a>>,
}

/// What makes ops in two dumps the same op.
type Identity<'a> = (OpName, Option<&'a [u8]>);

fn identity(section: &Section, op: OpId) -> Identity<'_> {
    let data = &section.ir()[op];
    (data.name, data.attr(Name::SYM_NAME).and_then(|name: Attr| name.as_bytes(section.cx())))
}

/// The op, and the symbols in it at any depth of modules.
fn op_and_symbols(section: &Section, op: OpId) -> Vec<OpId> {
    let (ir, mut ops, mut done) = (section.ir(), vec![op], 0);
    while let Some(&table) = ops.get(done) {
        done += 1;
        if section.cx().registry.traits(ir[table].name).contains(ir::Traits::SYMBOL_TABLE) {
            let inner = ir.blocks_of(table).flat_map(|block| ir.ops_in(block));
            ops.extend(inner.filter(|&op| ir[op].attr(Name::SYM_NAME).is_some()));
        }
    }
    ops
}

impl Banner {
    fn of(document: &Document, section: &Section) -> Self {
        let head = text_between(document.text(), section.start, section.end().min(section.start + 1024));
        let line = &head[..lexer::end_of_line(head.as_bytes(), 0)];
        let title = line.split_once(BANNER).map_or("", |(_, rest)| rest);
        let title = title.rsplit_once("//-----").map_or(title, |(title, _)| title).trim();
        let scoped = title.strip_suffix(')').and_then(|title| title.split_once(" ('"));
        Self {
            title: scoped.map_or(title, |(title, _)| title).to_owned(),
            scope: scoped.map(|(_, scope)| format!("'{scope}")),
            range: TextRange::at(section.start, line.len()),
        }
    }

    fn is_before(&self) -> bool {
        self.title.starts_with("Before")
    }
}

impl<'a> Dumps<'a> {
    pub fn of(document: &'a Document) -> Self {
        let (mut all, mut latest) = (Vec::new(), FxHashMap::default());
        for section in document.analysis().sections().iter().filter(|section| section.kind() == SectionKind::Dump) {
            let ir = section.ir();
            let op = ir.ops_in(ir.root_block()).find(|&op| ir[op].name != OpName::DEFINITION);
            let previous = op.and_then(|op| latest.get(&identity(section, op)).copied());
            let shown = op.into_iter().flat_map(|op| op_and_symbols(section, op));
            latest.extend(shown.map(|op| (identity(section, op), (all.len(), op))));
            all.push(Dump { section, banner: Banner::of(document, section), op, previous });
        }
        Self { document, all }
    }

    /// The dump that `offset` is in, or in whose log it is.
    pub fn index_at(&self, offset: u32) -> Option<usize> {
        self.all.partition_point(|dump| dump.section.start <= offset).checked_sub(1)
    }

    /// What the pass of each dump did. For a dump before a pass, the next one tells.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let mut outcomes = vec![Outcome::Changed; self.all.len()];
        for (index, dump) in self.all.iter().enumerate() {
            if dump.banner.title.split(' ').any(|word| word == "Failed") {
                outcomes[index] = Outcome::Failed;
            } else if let Some((earlier, old, new)) = self.comparison(index)
                && old == new
            {
                if !dump.banner.is_before() {
                    outcomes[index] = Outcome::Unchanged;
                }
                if self.all[earlier].banner.is_before() && self.all[earlier].op == dump.previous.map(|(_, op)| op) {
                    outcomes[earlier] = Outcome::Unchanged;
                }
            }
        }
        outcomes
    }

    /// The previous dump of the same op, the op's text before this dump, and its text in this one.
    pub fn comparison(&self, index: usize) -> Option<(usize, String, String)> {
        let dump = &self.all[index];
        let (op, (earlier, old_op)) = (dump.op?, dump.previous?);
        let old = &self.all[earlier];
        let inner: FxHashMap<Identity<'_>, OpId> =
            op_and_symbols(old.section, old_op).into_iter().skip(1).map(|op| (identity(old.section, op), op)).collect();
        // What was dumped of its parts in between, by the part. Later dumps replace earlier ones.
        let between = if inner.is_empty() { &[] } else { &self.all[earlier + 1..index] };
        let updates: FxHashMap<OpId, (&Section, OpId)> = between
            .iter()
            .filter_map(|part| Some((*inner.get(&identity(part.section, part.op?))?, (part.section, part.op?))))
            .collect();
        if updates.is_empty() && old.op == Some(old_op) {
            return Some((earlier, self.below_banner(old), self.below_banner(dump)));
        }
        let old_text = standalone(self.document, old.section, old_op, &updates);
        Some((earlier, old_text, standalone(self.document, dump.section, op, &FxHashMap::default())))
    }

    /// Up to the end of its last op, so without the comments that a log may start with.
    fn below_banner(&self, dump: &Dump<'_>) -> String {
        let ir = dump.section.ir();
        let end = ir[ir.root_block()].last().and_then(|op| ir.span(op)).map_or(0, |span| span.range.end);
        let start = dump.banner.range.end;
        text_between(self.document.text(), start, start.max(dump.section.start + end)).trim_start().to_owned() + "\n"
    }
}
