//! Conversions that users describe in their configuration. A [`UserTarget`] is a pass like any other.

mod names;
mod rewrites;
mod rules;
mod spec;
mod types;

use std::sync::Arc;

use dialects::Toolkit;
use ir::{Diagnostic, Op, OpId, OpName};
use names::{Named, Names};
pub use spec::*;
use types::TypeRules;
pub use types::UserTypes;

use crate::driver::{Conversion, Legality, Mode, Operands, Patterns, Target};
use crate::{Module, Options, Pass, Stop};

type Checked<T> = Result<T, Box<Diagnostic>>;

pub struct UserTarget {
    mode: Mode,
    target: Target<UserTypes>,
    patterns: Patterns<UserTypes>,
    types: Arc<TypeRules>,
}

impl UserTarget {
    /// An error is at the range of the word in `spec` that is wrong.
    pub fn new(spec: &TargetSpec, toolkit: &Toolkit, allows_unregistered_dialects: bool) -> Checked<Self> {
        let names = Names { registry: &toolkit.registry, allows_unregistered_dialects };
        let mut patterns = Patterns::default();
        for rule in &spec.opaque {
            let products = rule.produces.iter().map(|name| names.op(name)).collect::<Checked<Vec<_>>>()?;
            let ops = rule.ops.iter().map(|name| names.ops(name)).collect::<Checked<Vec<_>>>()?.concat();
            let rewrite = move |rewriter: &mut rules::Builder<'_, '_>, m: &_| rules::opaque(rewriter, m, &products);
            patterns.add_with(Operands::Spread, ir::OpSet::from_iter(ops), rewrite);
        }
        let mut rename = |from, to| patterns.add_with(Operands::Spread, from, move |b, m| rules::rename(b, m, to));
        for name in &spec.retyped {
            names.ops(name)?.into_iter().for_each(|op| rename(op, op));
        }
        for (from, to) in &spec.renames {
            rename(names.op(from)?, names.op(to)?);
        }
        let types = Arc::new(TypeRules::new(spec, toolkit, &names)?);
        Ok(Self { mode: spec.mode, target: target(spec, &names)?, patterns, types })
    }
}

fn target(spec: &TargetSpec, names: &Names<'_>) -> Checked<Target<UserTypes>> {
    let mut target = Target::default();
    let lists = [
        (&spec.legal, Verdict::Legal),
        (&spec.recursively_legal, Verdict::Legal),
        (&spec.illegal, Verdict::Illegal),
        (&spec.legal_if_types_are, Verdict::LegalIfTypesAre),
        (&spec.retyped, Verdict::LegalIfTypesAre),
    ];
    let mut verdicts = rustc_hash::FxHashMap::default();
    for (list, verdict) in lists {
        for name in list {
            if *verdicts.entry(&name.text).or_insert(verdict) != verdict {
                return Err(name.error(format!("'{}' is in two lists that disagree on whether it is legal", name.text)));
            }
            target = match names.any(name)? {
                Named::Dialect => target.dialect(&name.text, legality(verdict)),
                Named::Op(op) => target.ops(op, legality(verdict)),
            };
        }
    }
    for name in &spec.recursively_legal {
        target = target.recursive(names.op(name)?, Legality::Legal);
    }
    Ok(match spec.other_ops {
        Some(verdict) => target.fallback(legality(verdict)),
        None => target,
    })
}

fn legality(verdict: Verdict) -> Legality<UserTypes> {
    match verdict {
        Verdict::Legal => Legality::Legal,
        Verdict::Illegal => Legality::Illegal,
        Verdict::LegalIfTypesAre => Legality::when(|op, types| Some(has_legal_types(op, types))),
    }
}

fn has_legal_types(op: Op<'_>, types: &UserTypes) -> bool {
    let (cx, blocks) = (op.cx(), op.regions().flat_map(|region| region.blocks()));
    let signature = op.type_attr("function_type").and_then(|ty| ty.as_function(cx));
    let signature = signature.into_iter().flat_map(|(inputs, results)| inputs.iter().chain(results).copied());
    let values = op.operands().types().chain(op.results().types());
    values.chain(blocks.flat_map(|block| block.argument_types())).chain(signature).all(|ty| types.is_legal(cx, ty))
}

impl Pass for UserTarget {
    fn run(&self, module: &mut Module<'_>, root: OpId, _: &Options) -> Result<(), Stop> {
        let types = UserTypes::new(self.types.clone());
        Conversion { mode: self.mode, ..Conversion::partial(&self.target, &self.patterns, &types) }
            .apply(module, root)?;
        let stand_in = module.ir.walk(root).find(|&op| module.ir[op].is_guessed());
        module.report.opaque = module.report.opaque.or(stand_in.map(|op| module.ir.name_range(op)));
        Ok(())
    }

    fn handles(&self, op: OpName) -> bool {
        self.patterns.handles(op)
    }

    fn is_users_own(&self) -> bool {
        true
    }
}
