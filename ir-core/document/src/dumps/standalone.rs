//! The text that an op of a dump would have if it were dumped alone.

use ir::{OpId, TextRange};
use rustc_hash::FxHashMap;
use syntax::{Tok, lexer};

use crate::{Document, Section, text_between};

/// An op with its aliases written out may be this many times as long as its dump. Further aliases stay names.
const MOST_GROWTH: usize = 8;

/// The op as it is printed alone: not indented, and with its aliases written out. `updates` replace ops in it.
pub(super) fn standalone(
    document: &Document,
    section: &Section,
    op: OpId,
    updates: &FxHashMap<OpId, (&Section, OpId)>,
) -> String {
    let ir = section.ir();
    let indent = |op: OpId| format!("\n{:1$}", "", ir[op].indent.unwrap_or(0).into());
    let mut parts: Vec<_> = updates.iter().collect();
    parts.sort_by_key(|(part, _)| ir.range(**part).start);
    let mut writer = Writer::new(document, section);
    let mut at = ir.range(op).start;
    for (&part, &(newer, new_op)) in parts {
        if at <= ir.range(part).start {
            writer.write(TextRange::new(at, ir.range(part).start));
            let text = standalone(document, newer, new_op, &FxHashMap::default());
            writer.out += &text.trim_end().replace('\n', &indent(part));
            at = ir.range(part).end;
        }
    }
    writer.write(TextRange::new(at, ir.range(op).end));
    writer.out.replace(&indent(op), "\n") + "\n"
}

/// Copies text, with each alias replaced by its definition.
struct Writer<'a> {
    document: &'a Document,
    section: &'a Section,
    out: String,
    budget: usize,
}

impl<'a> Writer<'a> {
    fn new(document: &'a Document, section: &'a Section) -> Self {
        Self { document, section, out: String::new(), budget: MOST_GROWTH * (section.end() - section.start) as usize }
    }

    fn text(&self, range: TextRange) -> String {
        let range = range.moved(self.section.start);
        text_between(self.document.text(), range.start, range.end)
    }

    fn write(&mut self, range: TextRange) {
        let mut pending = vec![(self.text(range), 0)];
        while let Some((text, from)) = pending.pop() {
            let mut tokens = lexer::tokens(&text[from..]).filter(|token| matches!(token.kind, Tok::Hash | Tok::Bang));
            let alias = tokens.find_map(|token| {
                let range = token.range.moved(from as u32).bytes();
                Some((self.definition(&text[range.clone()])?, range))
            });
            drop(tokens);
            let Some((definition, range)) = alias else {
                self.out += &text[from..];
                continue;
            };
            self.out += &text[from..range.start];
            pending.extend([(text, range.end), (definition, 0)]);
        }
    }

    /// Where an alias stands for a location, the `loc(` is written already.
    fn definition(&mut self, alias: &str) -> Option<String> {
        if alias.contains('.') {
            return None;
        }
        let ir = self.section.ir();
        let range = ir.span(ir.alias_definition(self.section.cx().name(alias))?)?.range;
        self.budget = self.budget.checked_sub(range.len() as usize)?;
        let text = self.text(range);
        let value = text.split_once('=')?.1.trim();
        Some(value.strip_prefix("loc(").and_then(|rest| rest.strip_suffix(')')).unwrap_or(value).to_owned())
    }
}
