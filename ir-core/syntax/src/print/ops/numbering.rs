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

/// A value's place among those that share its label: the results of an op, or a named group of them.
#[derive(Clone, Copy, Default)]
struct Member {
    label: Label,
    position: u32,
    group_size: u32,
}

/// How many of `%0`, `%1`, ... and of `%arg0`, `%arg1`, ... are taken.
#[derive(Clone, Copy, Debug, Default)]
pub struct Numbers {
    pub values: u32,
    pub arguments: u32,
}

#[derive(Clone, Default)]
pub(super) struct Numbering {
    /// In generic form, those that were taken at the end.
    pub taken: Numbers,
    /// By the index of a value.
    labels: Vec<Member>,
    names: Vec<String>,
    blocks: FxHashMap<BlockId, usize>,
}

#[derive(Clone, Copy, Default)]
struct Counters {
    numbers: Numbers,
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
    pub fn new<'a>(view: &'a View<'a>, syntax: &Syntax, root: OpId, is_generic: bool, taken: Numbers) -> Self {
        let mut namer = Namer {
            numbering: Self::default(),
            syntax: (!is_generic).then_some(syntax),
            next: Counters { numbers: taken, ..Counters::default() },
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
                let holder = ir[region].parent().filter(|_| number == 0).map(|op| view.op(op));
                namer.arguments(ir[block].arguments(), holder);
                for op in ir.ops_in(block) {
                    namer.results(view.op(op));
                    pending.extend(ir[op].regions().iter().map(|&inner| (inner, outer)));
                }
            }
            pending[first_inner..].iter_mut().for_each(|(_, counters)| *counters = namer.next);
        }
        Self { taken: namer.next.numbers, ..namer.numbering }
    }

    /// `%0` or `%0#1`. False if the value has no label.
    pub fn write_use(&self, out: &mut String, value: ValueId) -> bool {
        let Member { label, position, group_size } = self.member(value);
        self.write_label(out, label) && (group_size == 1 || write!(out, "#{position}").is_ok())
    }

    /// `%a, %b:2`.
    pub fn write_results(&self, out: &mut String, results: &[ValueId]) {
        let firsts = results.iter().map(|&result| self.member(result)).filter(|member| member.position == 0);
        for (index, Member { label, group_size, .. }) in firsts.enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            self.write_label(out, label);
            if group_size > 1 {
                let _ = write!(out, ":{group_size}");
            }
        }
    }

    fn member(&self, value: ValueId) -> Member {
        self.labels.get(value.index()).copied().unwrap_or_default()
    }

    fn write_label(&self, out: &mut String, label: Label) -> bool {
        let mut digits = itoa::Buffer::new();
        out.extend(match label {
            Label::Missing => return false,
            Label::Number(number) => ["%", digits.format(number)],
            Label::Argument(number) => ["%arg", digits.format(number)],
            Label::Named(index) => ["%", &self.names[index as usize]],
        });
        true
    }

    /// Gives `value` the label of `model`.
    pub fn copy_label(&mut self, model: usize, value: usize) {
        let label = self.labels.get(model).copied().unwrap_or_default();
        self.labels.get_mut(value).into_iter().for_each(|own| *own = label);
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

    /// `holder` is the op around an entry block.
    fn arguments(&mut self, arguments: &[ValueId], holder: Option<Op<'_>>) {
        let name = |index| self.syntax?.printing(holder?.name()).argument_names?(holder?, index);
        let names: smallvec::SmallVec<[_; 8]> = (0..arguments.len()).map(name).collect();
        for (&argument, name) in arguments.iter().zip(names) {
            let label = match (name, holder) {
                (Some(name), _) => self.unique(name.to_owned()),
                (None, Some(_)) => Label::Argument(step(&mut self.next.numbers.arguments)),
                (None, None) => self.number(),
            };
            self.set(&[argument], label);
        }
    }

    fn results(&mut self, op: Op<'_>) {
        let results = op.data().results();
        if results.is_empty() || self.named_groups(op).is_some() {
            return;
        }
        let wanted = self.syntax.and_then(|syntax| syntax.printing(op.name()).result_names?(op));
        let label = match wanted {
            Some(name) => self.unique(name),
            None => self.number(),
        };
        self.set(results, label);
    }

    /// `None` if the op has no such names, or its results do not fit them.
    fn named_groups(&mut self, op: Op<'_>) -> Option<()> {
        let (names, results) = (self.syntax?.printing(op.name()).group_names?.split(' '), op.data().results());
        let groups = names.enumerate().map(|(group, name)| Some((name, results.get(op.result_segment(group)?)?)));
        let groups: smallvec::SmallVec<[_; 4]> = groups.collect::<Option<_>>()?;
        (groups.iter().map(|(_, values)| values.len()).sum::<usize>() == results.len()).then_some(())?;
        for (name, values) in groups.into_iter().filter(|(_, values)| !values.is_empty()) {
            let label = self.unique(name.to_owned());
            self.set(values, label);
        }
        Some(())
    }

    fn number(&mut self) -> Label {
        Label::Number(step(&mut self.next.numbers.values))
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

    fn set(&mut self, group: &[ValueId], label: Label) {
        let labels = &mut self.numbering.labels;
        for (position, value) in (0..).zip(group) {
            if labels.len() <= value.index() {
                labels.resize(value.index() + 1, Member::default());
            }
            labels[value.index()] = Member { label, position, group_size: group.len() as u32 };
        }
    }
}

fn step(counter: &mut u32) -> u32 {
    std::mem::replace(counter, *counter + 1)
}
