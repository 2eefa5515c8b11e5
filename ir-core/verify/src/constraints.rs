//! The constraints of an op's ODS definition, in the order of MLIR's generated verifier.

use std::ops::Range;

use ir::spec::{Arity, AttrSpec, OpSpec, ResultRule, ValueSpec};
use ir::{AttrKind, Checked, NamedAttr, Op, Rule, Traits, Type, Values};
use smallvec::SmallVec;

use crate::Types;
use crate::checker::Checker;

impl<'a> Checker<'a, '_> {
    pub(crate) fn check_constraints(&mut self) -> Checked {
        let (op, spec) = (self.op, self.op.spec()?);
        self.check_attributes(spec)?;
        self.check_values("operand", &spec.operands, op.operands(), Op::operand_segment)?;
        self.check_values("result", &spec.results, op.results(), Op::result_segment)?;
        for constraint in &spec.predicates {
            op.view.clear_doubt();
            require!(
                op,
                self.may_hold(constraint.predicate.holds_for_op(op)),
                "failed to verify that {}",
                constraint.summary
            );
        }
        op.view.clear_doubt();
        self.check_regions(spec)
    }

    fn may_hold(&mut self, verdict: Option<bool>) -> bool {
        self.is_undecided |= verdict.is_none();
        verdict != Some(false)
    }

    /// Attributes are read raw, as evaluation itself knows what an opaque part leaves undecided.
    fn check_attributes(&mut self, spec: &OpSpec) -> Checked {
        let (op, cx) = (self.op, self.op.cx());
        // An op has few of the dozens of attributes that its spec may list.
        let known = |&(name, value): &NamedAttr| {
            let index = spec.attribute_index(name.text(cx))?;
            Some((!spec.attributes[index].is_property, index, value))
        };
        let mut written: SmallVec<[_; 8]> = op.data().attrs().iter().filter_map(known).collect();
        // A property always has a value, written or not.
        let required = spec.attributes.iter().enumerate().filter(|(_, spec)| spec.is_required() && !spec.is_property);
        let missing = required.filter(|(index, _)| written.iter().all(|(_, other, _)| other != index));
        if let Some(name) = missing.map(|(_, spec)| &spec.name).min() {
            return op.op_error(format_args!("requires attribute '{name}'")).rule(Rule::Constraint).emit();
        }
        written.sort_unstable();
        for (_, index, attr) in written {
            let AttrSpec { name, constraint, is_property, .. } = &spec.attributes[index];
            let verdict = self.scratch.memo.attr_verdict(constraint, attr, || {
                self.scratch.attrs_evaluated += 1;
                constraint.predicate.holds_for_attr(cx, attr)
            });
            let kind = if *is_property { "property" } else { "attribute" };
            require!(
                op,
                self.may_hold(verdict),
                "{kind} '{name}' failed to satisfy constraint: {}",
                constraint.summary
            );
        }
        Some(())
    }

    fn check_values(
        &mut self,
        kind: &str,
        groups: &[ValueSpec],
        values: Values<'a>,
        segment: fn(Op<'a>, usize) -> Option<Range<usize>>,
    ) -> Checked {
        let (op, cx) = (self.op, self.op.cx());
        for (number, ValueSpec { name, arity, constraint }) in groups.iter().enumerate() {
            op.view.clear_doubt();
            let Some(range) = segment(op, number) else { return self.check_all_segment_sizes() };
            let (start, count) = (range.start, range.len());
            match arity {
                Arity::Optional => {
                    require!(
                        op,
                        count <= 1,
                        "{kind} group starting at #{start} requires 0 or 1 element, but found {count}"
                    );
                }
                Arity::VariadicOfVariadic(sizes) => check_segment_sizes(op, sizes, name, count)?,
                Arity::Single | Arity::Variadic => {}
            }
            for (index, ty) in (start..).zip(values.narrowed(range).types()) {
                let verdict = self.scratch.memo.verdict(constraint, ty, || constraint.predicate.holds_for_type(cx, ty));
                // Evaluation says "fails" only when it is sure, whatever else is opaque.
                op.view.clear_doubt();
                require!(
                    op,
                    self.may_hold(verdict),
                    "{kind} #{index} must be {}, but got {}",
                    constraint.summary,
                    ty.quoted(cx)
                );
            }
        }
        Some(())
    }

    /// For an op whose groups cannot be told apart. Always `None`.
    #[cold]
    fn check_all_segment_sizes(&self) -> Checked {
        if self.op.has(Traits::SIZED_OPERANDS) {
            operand_segments(self.op)?;
        }
        if self.op.has(Traits::SIZED_RESULTS) {
            result_segments(self.op)?;
        }
        None
    }

    fn check_regions(&mut self, spec: &OpSpec) -> Checked {
        let op = self.op;
        // Only the last entry can be variadic.
        let specs = spec.regions.iter().chain(spec.regions.last().into_iter().cycle());
        for (index, (region, spec)) in op.regions().zip(specs).enumerate() {
            if !self.may_hold(spec.constraint.predicate.holds_for_region(op.cx(), region)) {
                let name = if spec.name.is_empty() { String::new() } else { format!("('{}') ", spec.name) };
                let message =
                    format_args!("region #{index} {name}failed to verify constraint: {}", spec.constraint.summary);
                return op.op_error(message).rule(Rule::Constraint).emit();
            }
        }
        Some(())
    }
}

pub(crate) fn operand_segments(op: Op<'_>) -> Checked {
    check_segments(op, "operandSegmentSizes", "operand", &op.spec()?.operands, op.operands().len())
}

pub(crate) fn result_segments(op: Op<'_>) -> Checked {
    check_segments(op, "resultSegmentSizes", "result", &op.spec()?.results, op.results().len())
}

fn check_segments(op: Op<'_>, attribute: &str, kind: &str, groups: &[ValueSpec], count: usize) -> Checked {
    let found = op.dense_array_attr(attribute).map(<[i64]>::len);
    if op.spec()?.lacks_properties {
        require!(op, op.has_attr(attribute), "requires attribute '{attribute}'");
        let (found, wanted) = (found?, groups.len());
        require!(
            op,
            found == wanted,
            "'{attribute}' attribute for specifying {kind} segments must have {wanted} elements, but got {found}"
        );
    } else if found != Some(groups.len()) {
        // MLIR keeps the sizes in a property, which stays at zeros unless it is given a list that fits.
        require!(
            op,
            count == 0,
            "{kind} count ({count}) does not match with the total size (0) specified in attribute '{attribute}'"
        );
        return None;
    }
    check_segment_sizes(op, attribute, kind, count)
}

/// That a dense `i32` array attribute splits `count` values, which messages call `group`, into segments.
pub fn check_segment_sizes(op: Op<'_>, attribute: &str, group: &str, count: usize) -> Checked {
    let Some(AttrKind::DenseArray { element: Type::I32, values }) = op.attr(attribute).map(|attr| attr.kind(op.cx()))
    else {
        return op
            .op_error(format_args!("requires dense i32 array attribute '{attribute}'"))
            .rule(Rule::Constraint)
            .emit();
    };
    require!(op, values.iter().all(|&size| size >= 0), "'{attribute}' attribute cannot have negative elements");
    let total: i64 = values.iter().sum();
    require!(
        op,
        usize::try_from(total) == Ok(count),
        "{group} count ({count}) does not match with the total size ({total}) specified in attribute '{attribute}'"
    );
    Some(())
}

/// What ODS infers from `SameOperandsAndResultType`, which by itself lets shapes differ where they are dynamic.
/// Every other rule for a result only repeats a constraint.
pub(crate) fn derived_results(op: Op<'_>) -> Option<Types> {
    let infer = |rule: &ResultRule| match rule {
        ResultRule::Operand(group, _) => Some(op.operand_at(op.operand_segment(*group)?.next()?)?.ty()),
        _ => None,
    };
    op.spec()?.result_rules.iter().map(infer).collect::<Option<Types>>().filter(|types| !types.is_empty())
}
