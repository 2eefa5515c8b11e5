//! Clauses as an op holds them. Which clauses exist, and their fields, come from the dialect's specs.

use ir::spec::{ClauseSpec, ClauseUse};
use ir::{Op, Value, op_name};

use crate::enum_attrs::cases_of;

/// A clause that gives each of its variables an argument of the op's entry block.
#[derive(Debug)]
pub struct ArgumentClause {
    pub keyword: &'static str,
    /// The name of its operands.
    pub variables: &'static str,
}

/// In the order of their arguments, which is also the order in which they are written.
pub const ARGUMENT_CLAUSES: [ArgumentClause; 9] = [
    ArgumentClause { keyword: "has_device_addr", variables: "has_device_addr_vars" },
    ArgumentClause { keyword: "host_eval", variables: "host_eval_vars" },
    ArgumentClause { keyword: "in_reduction", variables: "in_reduction_vars" },
    ArgumentClause { keyword: "map_entries", variables: "map_vars" },
    ArgumentClause { keyword: "private", variables: "private_vars" },
    ArgumentClause { keyword: "reduction", variables: "reduction_vars" },
    ArgumentClause { keyword: "task_reduction", variables: "task_reduction_vars" },
    ArgumentClause { keyword: "use_device_addr", variables: "use_device_addr_vars" },
    ArgumentClause { keyword: "use_device_ptr", variables: "use_device_ptr_vars" },
];

/// The operands called `name`. An op that has no such operands in its spec has none.
pub fn variables<'a>(op: Op<'a>, name: &str) -> ir::Values<'a> {
    let operands = op.operands();
    // Most constructs have no clause with a value.
    let group = op.spec().filter(|_| !operands.is_empty()).and_then(|spec| spec.operand_index(name));
    operands.narrowed(group.map_or(Some(0..0), |group| op.operand_segment(group)))
}

/// How many entry arguments each of [`ARGUMENT_CLAUSES`] takes.
pub(super) fn argument_counts(op: Op<'_>) -> impl Iterator<Item = (&'static str, usize)> {
    // A section repeats the arguments of the construct around it.
    let owner = if op.is(op_name!("omp.section")) { op.parent().unwrap_or(op) } else { op };
    let has_any = !owner.data().operands().is_empty();
    // The maps of a data region have no arguments.
    let takes_arguments = move |name: &&str| has_any && !(op.is(op_name!("omp.target_data")) && *name == "map_vars");
    let names = ARGUMENT_CLAUSES.iter().map(|clause| clause.variables).filter(takes_arguments);
    names.map(move |name| (name, variables(owner, name).len()))
}

/// The entry arguments that stand for the operands called `name`.
pub fn clause_arguments<'a>(op: Op<'a>, name: &str) -> impl Iterator<Item = Value<'a>> + Clone + use<'a> {
    let mut before = 0;
    let own = argument_counts(op).find(|&(other, count)| {
        before += if other == name { 0 } else { count };
        other == name
    });
    op.body().into_iter().flat_map(|body| body.arguments()).skip(before).take(own.map_or(0, |(_, count)| count))
}

/// A clause that an op's spec gives it.
#[derive(Clone, Copy)]
pub struct Clause<'a> {
    op: Op<'a>,
    usage: &'a ClauseUse,
    pub spec: &'a ClauseSpec,
}

impl<'a> Clause<'a> {
    /// All that the op can have, in the order of its spec.
    pub fn all(op: Op<'a>) -> impl Iterator<Item = Self> {
        Self::usages(op).iter().filter_map(move |usage| Self::new(op, usage))
    }

    /// By the name of its structure: "Allocate" for `AllocateClauseOps`.
    pub fn named(op: Op<'a>, name: &str) -> Option<Self> {
        Self::new(op, Self::usages(op).iter().find(|usage| usage.name == name)?)
    }

    fn usages(op: Op<'a>) -> &'a [ClauseUse] {
        op.spec().map_or(&[], |spec| &spec.clauses)
    }

    fn new(op: Op<'a>, usage: &'a ClauseUse) -> Option<Self> {
        let specs = &op.cx().registry.dialect(op.dialect())?.spec().clauses;
        Some(Self { op, usage, spec: specs.iter().find(|spec| spec.name == usage.name)? })
    }

    /// Whether the op's format spells it out. If not, a directive or a hand-written parser reads it.
    pub fn has_format(self) -> bool {
        !self.usage.keywords.is_empty()
    }

    /// The words that open it.
    pub fn keywords(self) -> impl Iterator<Item = &'a str> {
        // A directive writes these, so no format has their keyword.
        let is_own = move |clause: &&ArgumentClause| {
            !self.has_format() && self.spec.fields.iter().any(|field| field.name == clause.variables)
        };
        let by_directive = ARGUMENT_CLAUSES.iter().filter(is_own).map(|clause| clause.keyword);
        self.usage.keywords.iter().map(String::as_str).chain(by_directive)
    }

    /// Whether the op has a value for any of its fields, other than the default.
    pub fn is_present(self) -> bool {
        self.spec.fields.iter().any(|field| self.has_field(&field.name))
    }

    fn has_field(self, name: &str) -> bool {
        let Some(attr) = self.op.attr(name) else { return !variables(self.op, name).is_empty() };
        let spec = self.op.spec().and_then(|spec| spec.attributes.get(spec.attribute_index(name)?));
        spec.and_then(|spec| spec.default.as_ref()).is_none_or(|default| default.build_attr(self.op.cx()) != attr)
    }
}

/// The bits of an `omp.map.info`'s map type that the checks ask about.
#[derive(Clone, Copy)]
pub(super) struct MapType<'a> {
    cases: &'a ir::spec::EnumSpec,
    bits: u64,
}

impl<'a> MapType<'a> {
    pub fn of(map: Op<'a>) -> Option<Self> {
        let (cx, attr) = (map.cx(), map.attr("map_type")?);
        Some(Self { cases: cases_of(cx, attr.instance(cx)?.def)?, bits: attr.as_enum(cx)?.cast_unsigned() })
    }

    /// By the name of the enum's case.
    pub fn has(self, case: &str) -> bool {
        self.cases.value_of(case).is_some_and(|bit| self.bits & bit != 0)
    }
}
