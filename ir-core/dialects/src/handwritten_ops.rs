//! Ops that MLIR defines in C++ alone, so that no spec file has them.

use std::sync::Arc;

use ir::DialectSource;
use ir::spec::{Arity, DialectSpec, OpSpec, ValueSpec};

/// A dialect's specs, and some more ops. Those take any operands, and leave their syntax and checks to hooks.
struct Extended {
    source: Arc<dyn DialectSource>,
    ops: Vec<&'static str>,
}

/// `source`, with those of `ops` that belong to `dialect`.
pub(crate) fn extend(dialect: &str, source: Arc<dyn DialectSource>, ops: &[&'static str]) -> Arc<dyn DialectSource> {
    let ops: Vec<_> = ops.iter().copied().filter(|op| op.split('.').next() == Some(dialect)).collect();
    if ops.is_empty() { source } else { Arc::new(Extended { source, ops }) }
}

impl DialectSource for Extended {
    fn spec(&self) -> DialectSpec {
        self.source.spec()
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
