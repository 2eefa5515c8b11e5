//! Ops and types that MLIR defines in C++ alone, so that no spec file has them.

use std::sync::Arc;

use ir::DialectSource;
use ir::spec::{Arity, DefSpec, DialectSpec, OpSpec, ValueSpec};

use crate::Hooks;

pub type TypeSpecs = fn() -> Vec<DefSpec>;

/// A dialect's specs, and some more ops and types. The ops take any operands, and leave their syntax and checks to hooks.
struct Extended {
    source: Arc<dyn DialectSource>,
    ops: Vec<&'static str>,
    types: Option<TypeSpecs>,
    is_extensible: bool,
}

/// `source`, with what `hooks` add to `dialect`.
pub(crate) fn extend(dialect: &str, source: Arc<dyn DialectSource>, hooks: &Hooks) -> Arc<dyn DialectSource> {
    let ops: Vec<_> =
        hooks.handwritten_ops.iter().copied().filter(|op| op.split('.').next() == Some(dialect)).collect();
    let types = hooks.handwritten_types.iter().find(|(owner, _)| *owner == dialect).map(|(_, specs)| *specs);
    if ops.is_empty() && types.is_none() {
        source
    } else {
        Arc::new(Extended { source, ops, types, is_extensible: false })
    }
}

/// `source`, as extensible if `hooks` say so. That holds for a project's own copy of the dialect too.
pub(crate) fn open(dialect: &str, source: Arc<dyn DialectSource>, hooks: &Hooks) -> Arc<dyn DialectSource> {
    if !hooks.extensible_dialects.contains(&dialect) {
        return source;
    }
    Arc::new(Extended { source, ops: Vec::new(), types: None, is_extensible: true })
}

impl DialectSource for Extended {
    fn spec(&self) -> DialectSpec {
        let mut spec = self.source.spec();
        spec.types.extend(self.types.into_iter().flat_map(|specs| specs()));
        spec.is_extensible |= self.is_extensible;
        spec
    }

    fn op_names(&self) -> Vec<&str> {
        let mut names = [&self.source.op_names()[..], &self.ops].concat();
        names.sort_unstable();
        names
    }

    fn op(&self, name: &str) -> Option<OpSpec> {
        if !self.ops.contains(&name) {
            return self.source.op(name);
        }
        Some(OpSpec {
            name: name.into(),
            operands: vec![ValueSpec { arity: Arity::Variadic, ..ValueSpec::default() }],
            has_custom_syntax: true,
            has_verifier: true,
            lacks_properties: true,
            ..OpSpec::default()
        })
    }
}
