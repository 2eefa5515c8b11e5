//! Prints an op by its format. `None` means that the op does not fit it, and is printed in generic form.

use ir::spec::{Arity, OpSpec};
use ir::{Attr, Block, Checked, Name, Op, Region, Values};

use super::resolution::Results;
use super::{Count, Element, Filled, Group, Item, OpFormat, Presence, TypeClass, all_operands};
use crate::{Printer, RegionStyle, defs};

impl OpFormat {
    pub fn print<'a>(&self, out: &mut Printer<'a>, op: Op<'a>) -> Checked {
        let spec = op.spec()?;
        let end =
            |last: Option<std::ops::Range<usize>>, count: usize| if count == 0 { Some(0) } else { Some(last?.end) };
        let (operands, results) = (spec.operands.len(), spec.results.len());
        let fits = end(op.operand_segment(operands.saturating_sub(1)), operands)? == op.operands().len()
            && end(op.result_segment(results.saturating_sub(1)), results)? == op.results().len();
        fits.then(|| Writer { format: self, spec, out, op }.elements(&self.elements))?
    }
}

struct Writer<'w, 'a> {
    format: &'w OpFormat,
    spec: &'a OpSpec,
    out: &'w mut Printer<'a>,
    op: Op<'a>,
}

impl<'a> Writer<'_, 'a> {
    fn elements(&mut self, elements: &[Element]) -> Checked {
        elements.iter().try_for_each(|element| {
            if element.is_spaced {
                self.out.text(" ");
            }
            self.item(&element.item)
        })
    }

    fn item(&mut self, item: &Item) -> Checked {
        let (out, op) = (&mut *self.out, self.op);
        match item {
            Item::Token(_) | Item::Keyword(_) => out.text(item.literal()?),
            Item::Blank(_) | Item::Flag(_) => {}
            Item::Newline => out.newline(),
            Item::Attr(variable) => match stored_attr(op, variable.index) {
                Some(attr) => variable.print(out, &self.spec.attributes[variable.index], attr)?,
                None => variable.may_be_absent.then_some(())?,
            },
            Item::Operands(group) => self.grouped(*group, |out, values| out.values(values))?,
            Item::Types(group, None | Some(TypeClass::Builtin(_) | TypeClass::Native)) => {
                self.grouped(*group, |out, values| out.types(values.types()))?
            }
            Item::Types(group, Some(TypeClass::Def(def))) => match values(op, *group).types().next()? {
                ty if ty.is(op.cx(), *def) => out.write(defs::show_stripped_type(out.syntax, op.cx(), ty)),
                ty => out.ty(ty),
            },
            Item::FunctionalType(inputs, results) => {
                out.functional_type(values(op, *inputs).types(), values(op, *results).types());
            }
            Item::Regions(group) => {
                let terminator = self.format.terminator;
                out.list(regions(op, *group), |out, region| out.region(region, RegionStyle::eliding(terminator)));
            }
            Item::Successors(group) => out.list(successors(op, *group), Printer::successor),
            Item::AttrDict { has_keyword } => self.attr_dict(if *has_keyword { " attributes " } else { " " }),
            Item::PropDict => self.prop_dict(),
            Item::Custom(custom) => custom.directive.print?(out, Filled { op, arguments: &custom.arguments })?,
            Item::Optional(group) => {
                let is_present = self.has_any(&group.anchor) != group.is_inverted;
                self.elements(if is_present { &group.then } else { &group.otherwise })?;
            }
            Item::Clauses(clauses) => {
                let mut shown = Vec::new();
                for clause in clauses {
                    shown.clear();
                    clause.iter().for_each(|element| element.item.add_shown(&mut shown));
                    if self.has_any(&shown) {
                        self.elements(clause)?;
                    }
                }
            }
        }
        Some(())
    }

    fn grouped(&mut self, group: Group, print: fn(&mut Printer<'a>, Values<'a>)) -> Checked {
        if group.count != Count::Nested {
            print(self.out, values(self.op, group));
            return Some(());
        }
        self.out.list(value_groups(self.op, group)?, |out, values| {
            out.text("(");
            print(out, values);
            out.text(")");
        });
        Some(())
    }

    fn has_any(&mut self, parts: &[Presence]) -> bool {
        let op = self.op;
        parts.iter().any(|part| match *part {
            Presence::Values(group) => !values(op, group).is_empty(),
            Presence::Regions(group) => regions(op, group).any(|region| !region.is_empty()),
            Presence::Successors(group) => successors(op, group).next().is_some(),
            Presence::Attr(index) => {
                op.attr(&self.spec.attributes[index].name).is_some_and(|attr| !self.out.is_default(op, index, attr))
            }
        })
    }

    /// Whether the op's own syntax implies an attribute that its spec may not list.
    fn is_implied(&self, name: Name) -> bool {
        let holds_sizes =
            |arity: &Arity| matches!(arity, Arity::VariadicOfVariadic(sizes) if sizes == name.text(self.out.cx));
        match name {
            Name::OPERAND_SEGMENT_SIZES => !self.format.resolution.has_all_operands,
            Name::RESULT_SEGMENT_SIZES => !matches!(self.format.resolution.results, Results::All),
            _ => self.spec.operands.iter().any(|operand| holds_sizes(&operand.arity)),
        }
    }

    /// The attributes that only a dictionary can show, each with whether it is inherent.
    fn remaining_attrs(&mut self) -> Vec<(Name, Attr, bool)> {
        let (op, mut remaining) = (self.op, Vec::new());
        for (name, attr) in op.attrs() {
            let index = self.spec.attribute_index(name.text(op.cx()));
            let is_shown = index.is_some_and(|at| self.format.spelled_attrs[at] || self.out.is_default(op, at, attr));
            if !is_shown && !self.is_implied(name) {
                remaining.push((name, attr, index.is_some()));
            }
        }
        remaining
    }

    fn attr_dict(&mut self, before: &str) {
        let (remaining, has_prop_dict) = (self.remaining_attrs().into_iter(), self.format.has_prop_dict);
        let entries = remaining.filter(|(_, _, is_inherent)| !(has_prop_dict && *is_inherent));
        self.out.entries(before, entries.map(|(name, attr, _)| (name, attr)), "");
    }

    fn prop_dict(&mut self) {
        let entries = self.remaining_attrs().into_iter().filter(|(_, _, is_inherent)| *is_inherent);
        self.out.entries(" <", entries.map(|(name, attr, _)| (name, attr)), ">");
    }
}

pub(super) fn values(op: Op<'_>, group: Group) -> Values<'_> {
    let (operands, all) = op.spec().map_or((0, 0), |spec| (spec.operands.len(), all_operands(spec)));
    match group.index {
        index if index < operands => op.operands().narrowed(op.operand_segment(index)),
        index if index < all => op.results().narrowed(op.result_segment(index - operands)),
        index if index == all => op.operands(),
        _ => op.results(),
    }
}

pub(super) fn value_groups(op: Op<'_>, group: Group) -> Option<Vec<Values<'_>>> {
    let Arity::VariadicOfVariadic(name) = &op.spec()?.operands.get(group.index)?.arity else { return None };
    let (all, mut end) = (values(op, group), 0usize);
    let next = |size: &i64| {
        let start = end;
        end = start.checked_add(usize::try_from(*size).ok()?)?;
        Some(all.narrowed(start..end))
    };
    op.dense_array_attr(name)?.iter().map(next).collect::<Option<_>>().filter(|_| end == all.len())
}

pub(super) fn stored_attr(op: Op<'_>, index: usize) -> Option<Attr> {
    let spec = &op.spec()?.attributes[index];
    let default = || Some(spec.default.as_ref().filter(|_| !spec.optional)?.build_attr(op.cx()));
    op.attr(&spec.name).or_else(|| default().filter(|attr| *attr != Attr::UNKNOWN))
}

pub(super) fn regions(op: Op<'_>, group: Group) -> impl Iterator<Item = Region<'_>> {
    listed(op.regions(), group, op.spec().map_or(0, |spec| spec.regions.len()))
}

pub(super) fn successors(op: Op<'_>, group: Group) -> impl Iterator<Item = Block<'_>> {
    listed(op.successors(), group, op.spec().map_or(0, |spec| spec.successors.len()))
}

/// Only the last of a spec's regions or successors can be variadic.
fn listed<T>(all: impl Iterator<Item = T>, group: Group, declared: usize) -> impl Iterator<Item = T> {
    let first = if group.index == declared { 0 } else { group.index };
    all.skip(first).take(if group.count == Count::One { 1 } else { usize::MAX })
}
