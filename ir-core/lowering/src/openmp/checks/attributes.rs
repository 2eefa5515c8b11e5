//! The `omp.*` attributes of modules, functions and globals.

use ir::{Attr, Checked, Context, OpName, Rule, Traits, def_name, op_name};

use super::Site;
use crate::openmp::selection::DECLARE_TARGET;

pub fn check(site: &Site<'_>) -> Checked {
    let cx = site.op.cx();
    for &(name, value) in site.op.data().attrs().iter().filter(|(_, value)| value.is_exact()) {
        let name = name.text(cx);
        match expected_kind(cx, name, value) {
            Some((kind, false)) => {
                site.failure(Rule::OmpAttribute, format_args!("'{name}' must be {kind}"))
                    .note(None, "the verifier accepts any value, and translation then fails without a message")
                    .emit::<()>();
            }
            Some(_) if name == DECLARE_TARGET => _ = declare_target(site, value),
            Some(_) if name == "omp.host_ir_filepath" => _ = host_file(site, value),
            _ => {}
        }
    }
    Some(())
}

/// What an attribute of this name must be, and whether it is that.
fn expected_kind(cx: &Context, name: &str, value: Attr) -> Option<(&'static str, bool)> {
    let is_string = |attr: &Attr| attr.as_bytes(cx).is_some();
    Some(match name.strip_prefix("omp.")? {
        "is_target_device" | "is_gpu" => ("`true` or `false`", value.as_bool().is_some()),
        "host_ir_filepath" => ("a string", is_string(&value)),
        "target_triples" => {
            ("an array of strings", value.as_array(cx).is_some_and(|triples| triples.iter().all(is_string)))
        }
        "flags" => ("an `#omp.flags<...>`", value.is(cx, def_name!("omp.flags"))),
        "version" => ("an `#omp.version<...>`", value.is(cx, def_name!("omp.version"))),
        "requires" => ("an `#omp<clause_requires ...>`", value.is(cx, def_name!("omp.clause_requires"))),
        "declare_target" => ("an `#omp.declaretarget<...>`", value.is(cx, def_name!("omp.declaretarget"))),
        _ => return None,
    })
}

/// Earlier, the host's compilation may be yet to write the file.
fn host_file(site: &Site<'_>, value: Attr) -> Checked {
    let path = value.as_str(site.op.cx()).filter(|path| site.options.translate && !path.is_empty())?;
    (site.op.is(OpName::MODULE) && site.options.is_missing_file?(path)).then_some(())?;
    site.failure(Rule::OmpAttribute, format_args!("translation aborts, as the host's IR {path:?} does not exist"))
        .note(None, "compile for the host first, or empty 'omp.host_ir_filepath'; a relative path counts from the working directory")
        .emit()
}

fn declare_target(site: &Site<'_>, value: Attr) -> Checked {
    let op = site.op;
    let needed: &[_] = if op.has(Traits::FUNCTION) {
        site.is_device().then_some(&[("device_type", "any")])?
    } else {
        (op.is(op_name!("llvm.mlir.global")) || op.is(op_name!("fir.global")))
            .then_some(&[("device_type", "any"), ("capture_clause", "to")])?
    };
    let (field, usual) = needed.iter().find(|(field, _)| value.param(op.cx(), field).is_none())?;
    site.failure(Rule::OmpAttribute, format_args!("'{DECLARE_TARGET}' has no `{field}`, so translation crashes"))
        .note(None, format_args!("add it, as in `{field} = ({usual})`"))
        .emit()
}
