//! Objects, kernel tables and the targets that they are compiled for.

use std::fmt::{self, Formatter};

use ir::{Attr, AttrKind, Context, Type};
use rustc_hash::FxHashSet;
use syntax::{Parsed, Parser, Syntax, Tok};

use crate::Hooks;
use crate::form_parts::attr_of_kind;
use crate::natives::of_attr;
use crate::params::list_at;
use crate::requirements::{first_fault, require};

/// The cases of `CompilationTarget`, which count from 1. The last is the default.
const FORMATS: [&str; 4] = ["offload", "assembly", "bin", "fatbin"];

pub(super) fn register(hooks: &mut Hooks) {
    hooks.natives.push(("TargetAttrInterface", |cx, of| of_attr(of, |attr| is_target(cx, attr))));
    hooks.natives.push(("OffloadingTranslationAttrTrait", |cx, of| {
        of_attr(of, |attr| is_one_of(cx, attr, &["gpu.select_object"]))
    }));
    let syntax = &mut hooks.syntax;
    syntax.def_directive("gpu", "Object", parse_object, print_object);
    syntax.verify_attr("gpu.object", |cx, params| {
        let fits = params.first().and_then(|target| is_target(cx, (*target)?)) != Some(false);
        require(fits, "the target attribute must implement or promise the `gpu::TargetAttrInterface`")
    });
    syntax.verify_attr("gpu.select_object", verify_selection);
    syntax.verify_attr("gpu.kernel_metadata", verify_kernel);
    syntax.verify_attr("gpu.kernel_table", |cx, params| {
        let kernels = list_at(cx, params, 0);
        let mut seen = FxHashSet::default();
        let are_unique = kernels.iter().filter_map(|kernel| kernel.param(cx, "name")).all(|name| seen.insert(name));
        require(are_unique, "expected all kernels to be uniquely named")
    });
}

fn is_target(cx: &Context, attr: Attr) -> Option<bool> {
    is_one_of(cx, attr, &["nvvm.target", "rocdl.target", "spirv.target_env", "xevm.target"])
}

/// `None` for an attribute of a user's dialect, to which C++ may attach any interface.
fn is_one_of(cx: &Context, attr: Attr, defs: &[&str]) -> Option<bool> {
    match attr.kind(cx) {
        AttrKind::Dialect(instance) if defs.contains(&instance.def.text()) => Some(true),
        AttrKind::Dialect(instance) => cx.registry.attr_def(instance.def)?.origin.is_none().then_some(false),
        AttrKind::Opaque { .. } | AttrKind::Unknown => None,
        _ => Some(false),
    }
}

fn verify_selection(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let &[Some(target)] = params else { return Ok(()) };
    first_fault([match target.as_int(cx) {
        Some(index) => (index >= 0, "the object index must be positive"),
        None => (is_target(cx, target) != Some(false), "the target attribute must be a GPU Target attribute"),
    }])
}

fn verify_kernel(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let &[Some(name), _, arguments, _] = params else { return Ok(()) };
    let arguments = arguments.and_then(|arguments| arguments.as_array(cx)).unwrap_or_default();
    first_fault([
        (name.as_str(cx) != Some(""), "the kernel name can't be empty"),
        (
            arguments.iter().all(|argument| argument.as_dictionary(cx).is_some()),
            "all attributes in the array must be a dictionary attribute",
        ),
    ])
}

/// `bin = "..."`.
fn parse_object(p: &mut Parser<'_>, arguments: &mut [Option<Attr>]) -> Parsed {
    let (start, keyword) = (p.range(), p.optional_keyword());
    let Some(index) = FORMATS.iter().position(|format| *format == keyword.unwrap_or("fatbin")) else {
        return p.fail_at(start, "expected keyword for GPU object format");
    };
    if keyword.is_some() {
        p.expect(Tok::Equal)?;
    }
    let contents = attr_of_kind(p, Attr::as_bytes)?;
    if let [format, object] = arguments {
        (*format, *object) = (Some(p.cx.integer_attr(index as u64 + 1, Type::I64)), Some(contents));
    }
    Ok(())
}

fn print_object(_: &Syntax, cx: &Context, arguments: &[Option<Attr>], out: &mut Formatter<'_>) -> fmt::Result {
    let &[format, Some(object)] = arguments else { return Ok(()) };
    let keyword = format.and_then(|format| (1..).zip(FORMATS).find(|(value, _)| format.as_int(cx) == Some(*value)));
    if let Some((_, keyword)) = keyword.filter(|(_, keyword)| *keyword != "fatbin") {
        write!(out, "{keyword} = ")?;
    }
    write!(out, "{}", object.show(cx))
}
