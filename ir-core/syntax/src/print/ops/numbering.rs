//! The names that values and blocks are printed with. The order is MLIR's, so that the texts can be compared.

use std::fmt::Write;

use ir::{BlockId, Id, Op, OpId, RegionId, ValueId, View};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Syntax;

#[derive(Clone, Copy, Default)]
enum Label {
    /// Defined outside what is printed, or nowhere.
    #[default]
    Missing,
    Number(u32),
    Argument(u32),
    /// An index into `names`.
    Named(u32),
}

#[derive(Default)]
pub(super) struct Numbering {
    /// By the index of a value. The results of an op share a label.
    labels: Vec<Label>,
    names: Vec<String>,
    blocks: FxHashMap<BlockId, usize>,
}

#[derive(Clone, Copy, Default)]
struct Counters {
    values: u32,
    arguments: u32,
    conflicts: u32,
    /// How many names are in scope.
    names: usize,
}

struct Namer<'a> {
    numbering: Numbering,
    /// Unset in generic form, where results have only numbers.
    syntax: Option<&'a Syntax>,
    next: Counters,
    in_scope: Vec<u32>,
    taken: FxHashSet<String>,
}

impl Numbering {
    /// In generic form every number is used once. Otherwise sibling regions start from the same numbers.
    pub fn new<'a>(view: &'a View<'a>, syntax: &Syntax, root: OpId, is_generic: bool) -> Self {
        let mut namer = Namer {
            numbering: Self::default(),
            syntax: (!is_generic).then_some(syntax),
            next: Counters::default(),
            in_scope: Vec::new(),
            taken: FxHashSet::default(),
        };
        let ir = view.ir;
        namer.results(view.op(root));
        let mut pending: Vec<(RegionId, Counters)> = ir[root].regions().iter().map(|&at| (at, namer.next)).collect();
        while let Some((region, outer)) = pending.pop() {
            if !is_generic {
                namer.go_back_to(outer);
            }
            let first_inner = pending.len();
            for (number, &block) in ir[region].blocks().iter().enumerate() {
                namer.numbering.blocks.insert(block, number);
                ir[block].arguments().iter().for_each(|&argument| namer.argument(argument, number == 0));
                for op in ir.ops_in(block) {
                    namer.results(view.op(op));
                    pending.extend(ir[op].regions().iter().map(|&inner| (inner, outer)));
                }
            }
            pending[first_inner..].iter_mut().for_each(|(_, counters)| *counters = namer.next);
        }
        namer.numbering
    }

    /// False if the value has no label.
    pub fn write_value(&self, out: &mut String, value: usize) -> bool {
        match self.labels.get(value).copied().unwrap_or_default() {
            Label::Missing => return false,
            Label::Number(number) => write!(out, "%{number}"),
            Label::Argument(number) => write!(out, "%arg{number}"),
            Label::Named(index) => write!(out, "%{}", self.names[index as usize]),
        }
        .is_ok()
    }

    pub fn block(&self, block: BlockId) -> Option<usize> {
        self.blocks.get(&block).copied()
    }
}

impl Namer<'_> {
    fn go_back_to(&mut self, outer: Counters) {
        for index in self.in_scope.drain(outer.names..) {
            self.taken.remove(&self.numbering.names[index as usize]);
        }
        self.next = outer;
    }

    fn argument(&mut self, value: ValueId, is_entry: bool) {
        let label = if is_entry { Label::Argument(step(&mut self.next.arguments)) } else { self.number() };
        self.set(value, label);
    }

    fn results(&mut self, op: Op<'_>) {
        if op.data().results().is_empty() {
            return;
        }
        let wanted = self.syntax.and_then(|syntax| syntax.hooks.result_names.get(op.name())?(op));
        let label = match wanted {
            Some(name) => self.unique(name),
            None => self.number(),
        };
        op.data().results().iter().for_each(|&result| self.set(result, label));
    }

    fn number(&mut self) -> Label {
        Label::Number(step(&mut self.next.values))
    }

    fn unique(&mut self, wanted: String) -> Label {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            name = format!("{wanted}_{}", step(&mut self.next.conflicts));
        }
        let index = self.numbering.names.len() as u32;
        self.numbering.names.push(name);
        self.in_scope.push(index);
        self.next.names += 1;
        Label::Named(index)
    }

    fn set(&mut self, value: ValueId, label: Label) {
        let labels = &mut self.numbering.labels;
        if labels.len() <= value.index() {
            labels.resize(value.index() + 1, Label::Missing);
        }
        labels[value.index()] = label;
    }
}

fn step(counter: &mut u32) -> u32 {
    std::mem::replace(counter, *counter + 1)
}
