//! Imports small `.td` texts and evaluates what comes out.

mod bundled;
mod records;
mod snippets;

use std::fmt;
use std::sync::Arc;

use ir::{Attr, Context, DialectSource, Registry, Spelling, Type};
use ods::{Import, Origins};
use tablegen::Source;

fn import(text: &str) -> Import {
    let root = Source::new("toy.td", format!("include \"prelude.td\"\n{text}"));
    let output = tablegen::read(root, &[], &mut |_| Some(Source::new("prelude.td", include_str!("prelude.td"))));
    assert_eq!(output.errors, []);
    ods::import(&[&output.records], Origins::Keep)
}

fn registry(import: Import) -> Registry {
    Registry::new(
        import
            .dialects
            .into_iter()
            .map(|dialect| (dialect.spec.name.clone(), Arc::new(dialect) as Arc<dyn DialectSource>)),
    )
}

fn context(registry: Registry) -> Context {
    Context::new(Arc::new(registry), Arc::new(DebugSpelling))
}

struct DebugSpelling;

impl Spelling for DebugSpelling {
    fn write_type(&self, cx: &Context, ty: Type, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}", ty.kind(cx))
    }

    fn write_attr(&self, cx: &Context, attr: Attr, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}", attr.kind(cx))
    }
}
