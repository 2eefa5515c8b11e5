//! `transform`, with the extensions that other dialects add to it.

mod consumption;
mod control;
mod handles;
mod matchers;
mod pass_options;
mod patterns;
mod sequences;
mod structured;
mod syntax;
mod tuning;

use ::syntax::{Parsed, Parser};
use ir::spec::Datum;
use ir::{Attr, Checked, Context, Op, Traits, Type, ensure_plain};

use crate::Hooks;
use crate::params::type_at;

/// Traits and interfaces that check nothing which the text of an op can get wrong.
const MARKERS: [&str; 11] = [
    "AtMostOneOpMatcherOpTrait",
    "ConversionPatternDescriptorOpInterface",
    "FunctionalStyleTransformOpTrait",
    "MatchOpInterface",
    "NavigationTransformOpTrait",
    "PatternDescriptorOpInterface",
    "ReportTrackingListenerFailuresOpTrait",
    "SingleOpMatcherOpTrait",
    "SingleValueMatcherOpTrait",
    "TransformEachOpTrait",
    "TypeConverterBuilderOpInterface",
];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.extensible_dialects.push("transform");
    hooks.syntax.is_former_name = Some(crate::renames::is_former_name);
    hooks.natives.push(("bufferization::MaterializeInDestinationOp::getOperationName", |_, _| {
        Datum::Str(b"bufferization.materialize_in_destination")
    }));
    hooks.syntax.parse_other_types("transform", other_type);
    hooks.syntax.verify_type("transform.param", param_type);
    syntax::register(&mut hooks.syntax);
    pass_options::register(hooks);

    let verify = &mut hooks.verify;
    for marker in MARKERS {
        verify.op_trait(marker, |_| Some(()));
    }
    verify.dialect_attribute("transform", attribute);
    control::register(verify);
    handles::register(verify);
    matchers::register(verify);
    patterns::register(verify);
    sequences::register(verify);
    structured::register(verify);
    tuning::register(verify);
}

fn other_type(p: &mut Parser<'_>) -> Parsed<Type> {
    let (place, mnemonic) = (p.range(), p.keyword()?);
    match p.cx.registry.dialect("transform") {
        Some(dialect) if p.may_be_extension(dialect, &format!("transform.{mnemonic}")) => p.give_up(),
        _ => p.error_at(place, format_args!("unknown type mnemonic: {mnemonic}")),
    }
}

fn param_type(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    match type_at(cx, params, 0) {
        Some(ty) if ty.is_exact() && ty.integer_width(cx).is_none_or(|width| width > 64) => {
            Err("only supports integer types with width <=64".to_owned())
        }
        _ => Ok(()),
    }
}

fn attribute(op: Op<'_>, name: &str, value: Attr) -> Checked {
    match name {
        "transform.with_named_sequence" => ensure_plain!(
            op,
            op.has(Traits::SYMBOL_TABLE),
            "\"{name}\" attribute can only be attached to operations with symbol tables"
        ),
        "transform.target_tag" => {
            ensure_plain!(op, value.as_bytes(op.cx()).is_some(), "\"{name}\" attribute must be a string");
        }
        "transform.consumed" | "transform.readonly" | "transform.silence_tracking_failures" => {
            ensure_plain!(op, value == Attr::UNIT, "\"{name}\" must be a unit attribute");
        }
        _ => return op.error(format_args!("unknown attribute: \"{name}\"")).emit(),
    }
    Some(())
}

/// Whether an op has a trait or interface. An op of an extension that we lack may have any.
fn implements(op: Op<'_>, interface: &str) -> bool {
    op.view.doubt_if(!op.is_registered() && op.dialect() == "transform");
    op.has_trait(interface)
}

fn is_transform(op: Op<'_>) -> bool {
    implements(op, "TransformOpInterface")
}

/// That all of `children` have an interface. `whom` is how the message calls them.
fn children_implement<'a>(
    op: Op<'a>,
    mut children: impl Iterator<Item = Op<'a>>,
    whom: &str,
    interface: &str,
) -> Checked {
    let Some(child) = children.find(|&child| !implements(child, interface)) else { return Some(()) };
    op.op_error(format_args!("expected {whom} to implement {interface}"))
        .note(child.range(), "op without interface")
        .emit()
}
