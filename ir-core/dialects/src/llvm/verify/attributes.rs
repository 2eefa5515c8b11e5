//! The dialect's attributes on other ops, and on the arguments and results of functions.

use ir::{Attr, Checked, Op, Type, ensure, ensure_plain};
use verify::{Hooks, Slot};

use super::data_layout;
use crate::attr_classes::is_integer_attr;
use crate::llvm::types;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.dialect_attribute("llvm", on_op).slot_attribute("llvm", on_slot);
}

fn on_op(op: Op<'_>, name: &str, value: Attr) -> Checked {
    if name == "llvm.data_layout" {
        ensure!(op, value.as_bytes(op.cx()).is_some(), "expected 'llvm.data_layout' to be a string attributes");
        if let Err(fault) = data_layout::check(value.as_str(op.cx())?) {
            return op.op_error(format_args!("invalid data layout descriptor: {fault}")).emit();
        }
    }
    Some(())
}

#[derive(Clone, Copy)]
enum Holds {
    Unit,
    Type,
    Integer,
}

#[derive(Clone, Copy)]
enum Describes {
    Anything,
    Pointer,
    Integer,
}

fn rule_of(name: &str) -> Option<(Holds, Describes)> {
    Some(match name {
        "noalias" | "readonly" | "readnone" | "writeonly" | "nest" | "nocapture" | "nofree" | "nonnull" => {
            (Holds::Unit, Describes::Pointer)
        }
        "sret" | "byval" | "byref" | "elementtype" | "inalloca" | "preallocated" => (Holds::Type, Describes::Pointer),
        "signext" | "zeroext" => (Holds::Unit, Describes::Integer),
        "align" | "dereferenceable" | "dereferenceable_or_null" => (Holds::Integer, Describes::Pointer),
        "alignstack" => (Holds::Integer, Describes::Anything),
        "noundef" | "inreg" | "returned" => (Holds::Unit, Describes::Anything),
        _ => return None,
    })
}

const ONLY_FOR_ARGUMENTS: &[&str] = &[
    "alignstack",
    "allocalign",
    "allocptr",
    "byref",
    "byval",
    "inalloca",
    "nest",
    "nocapture",
    "nofree",
    "preallocated",
    "readnone",
    "readonly",
    "returned",
    "sret",
    "writeonly",
];

fn slot_type(op: Op<'_>, slot: Slot) -> Option<Type> {
    let (cx, ty) = (op.cx(), op.type_attr("function_type")?);
    match (slot, types::as_function(cx, ty)) {
        (Slot::Argument(index), Some(function)) => function.inputs.get(index),
        (Slot::Result(_), Some(function)) => Some(function.result),
        (Slot::Argument(index), None) => ty.as_function(cx)?.0.get(index).copied(),
        (Slot::Result(index), None) => ty.as_function(cx)?.1.get(index).copied(),
    }
}

fn on_slot(op: Op<'_>, slot: Slot, name: &str, value: Attr) -> Checked {
    let (cx, ty, short_name) = (op.cx(), slot_type(op, slot)?, name.strip_prefix("llvm.")?);
    if let Slot::Result(_) = slot {
        ensure_plain!(op, !types::is_void(cx, ty), "cannot attach result attributes to functions with a void return");
        ensure_plain!(op, !ONLY_FOR_ARGUMENTS.contains(&short_name), "\"{name}\" is not a valid result attribute");
    }
    let Some((holds, describes)) = rule_of(short_name) else { return Some(()) };
    let (fits, kind) = match holds {
        Holds::Unit => (value == Attr::UNIT, "a unit"),
        Holds::Type => (value.as_type(cx).is_some(), "a type"),
        Holds::Integer => (is_integer_attr(cx, value), "an integer"),
    };
    ensure_plain!(op, fits, "\"{name}\" should be {kind} attribute");
    let (fits, kind) = match describes {
        Describes::Anything => return Some(()),
        Describes::Pointer => (types::is_pointer(cx, ty), "pointer"),
        Describes::Integer => (ty.is_integer(cx), "integer"),
    };
    // Another dialect's type may yet be lowered to one that fits.
    ensure_plain!(op, fits || !types::is_compatible(cx, ty), "\"{name}\" attribute attached to non-{kind} LLVM type");
    Some(())
}
