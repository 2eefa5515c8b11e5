//! Specs and hooks, put together.

use std::sync::Arc;

use ir::spec::NativeFn;
use ir::{Context, DialectSource, Registry};
use syntax::Syntax;
use verify::Verifier;

use crate::dynamic::IrdlDialect;
use crate::handwritten_ops::TypeSpecs;

/// The tables that dialects fill.
#[derive(Default)]
pub struct Hooks {
    pub syntax: syntax::Hooks,
    pub verify: verify::Hooks,
    /// The C++ functions that specs call, by the name that the specs use.
    pub natives: Vec<(&'static str, NativeFn)>,
    /// Ops that MLIR defines without ODS, by their full names.
    pub handwritten_ops: Vec<&'static str>,
    /// Specs for the types that a dialect defines without ODS. A type without one might have any interface.
    pub handwritten_types: Vec<(&'static str, TypeSpecs)>,
    /// Dialects to which other libraries add ops and types, although their records do not say so.
    pub extensible_dialects: Vec<&'static str>,
}

impl Hooks {
    /// A hand-written `inferReturnTypes`, for both the formats and the verifier of these ops.
    pub fn infer_results(&mut self, ops: impl Into<ir::HookedOps>, infer: ir::InferResults) {
        let ops = ops.into();
        self.syntax.infer_results(&ops, infer);
        self.verify.infer_from_types(ops, infer);
    }
}

/// All that is needed to read and check IR in one set of dialects. Documents share it.
pub struct Toolkit {
    pub registry: Arc<Registry>,
    pub syntax: Arc<Syntax>,
    pub verifier: Verifier,
}

impl Toolkit {
    /// MLIR's and Flang's dialects.
    pub fn bundled() -> Arc<Self> {
        Self::with_dialects([])
    }

    /// The bundled dialects and some more, which replace bundled ones of the same name.
    pub fn with_dialects(more: impl IntoIterator<Item = (String, Arc<dyn DialectSource>)>) -> Arc<Self> {
        let mut hooks = Hooks::default();
        crate::register_all(&mut hooks);
        let adapted = |(name, source): (String, Arc<dyn DialectSource>)| {
            let is_irdl = IrdlDialect::of(&*source).inspect(|dialect| dialect.register(&mut hooks)).is_some();
            let source = if is_irdl { source } else { crate::projects::adapt(&name, source, &mut hooks) };
            (name, source)
        };
        let more: Vec<_> = more.into_iter().map(adapted).collect();
        let extended = |name, specs| crate::handwritten_ops::extend(name, Arc::new(specs), &hooks);
        let bundled = ods::bundled().map(|(name, specs)| (name.to_owned(), extended(name, specs)));
        let opened = |(name, specs): (String, Arc<dyn DialectSource>)| {
            let specs = crate::handwritten_ops::open(&name, specs, &hooks);
            (name, specs)
        };
        let dialects: Vec<_> = bundled.chain(more).map(opened).collect();
        Arc::new(Self {
            registry: Arc::new(Registry::new(dialects).with_natives(hooks.natives)),
            syntax: Arc::new(Syntax::new(hooks.syntax)),
            verifier: Verifier::new(hooks.verify),
        })
    }

    /// With these dialects too, which replace any of the same name.
    pub fn with_irdl(self: Arc<Self>, dialects: Vec<IrdlDialect>) -> Arc<Self> {
        if dialects.is_empty() {
            return self;
        }
        let known = |name: &str| Some((name.to_owned(), self.registry.dialect(name)?.source.clone()));
        let added = dialects.into_iter().map(|dialect| (dialect.name.clone(), Arc::new(dialect) as _));
        Self::with_dialects(self.registry.dialect_names().into_iter().filter_map(known).chain(added))
    }

    pub fn new_context(&self) -> Context {
        Context::new(self.registry.clone(), self.syntax.clone())
    }
}
