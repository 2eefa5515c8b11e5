//! The checks of the ops that synchronize threads, exchange values between them or control them.

use ir::{Checked, Op, Type, ensure, ensure_plain};
use verify::Hook;

use super::{has, is_set};
use crate::enum_attrs::keyword;
use crate::llvm::types::as_struct;

pub(super) const ALL: &[(&str, Hook)] = &[
    ("nvvm.barrier", barrier),
    ("nvvm.shfl.sync", shuffle),
    ("nvvm.match.sync", matching_lanes),
    ("nvvm.vote.sync", vote),
    ("nvvm.redux.sync", reduce),
    ("nvvm.prmt", permute),
    ("nvvm.pmevent", event),
    ("nvvm.setmaxregister", register_limit),
    ("nvvm.clusterlaunchcontrol.query.cancel", query),
];

fn barrier(op: Op<'_>) -> Checked {
    let (has_id, reduces, has_predicate) =
        (has(op, "barrierId"), op.has_attr("reductionOp"), has(op, "reductionPredicate"));
    ensure!(op, has_id || !has(op, "numberOfThreads"), "barrier id is missing, it should be set between 0 to 15");
    ensure!(op, !has_id || !(reduces || has_predicate), "reduction are only available when id is 0");
    ensure!(op, reduces == has_predicate, "reduction predicate and reduction operation must be specified together");
    Some(())
}

/// The members of the result, unless it is no struct.
fn members(op: Op<'_>) -> Option<verify::Types> {
    let members: verify::Types = as_struct(op.cx(), op.result_at(0)?.ty())?.members.iter().collect();
    op.view.doubt_if(members.iter().any(|member| !member.is_exact()));
    Some(members)
}

fn shuffle(op: Op<'_>) -> Checked {
    let (cx, value, tells_validity) = (op.cx(), op.operand("val")?.ty(), op.has_attr("return_value_and_is_valid"));
    let check = |part: &str, wanted: Type, found: Type| {
        ensure!(
            op,
            wanted == found,
            "expected {part} to be of type {} but got {} instead",
            wanted.quoted(cx),
            found.quoted(cx)
        );
        Some(())
    };
    match (members(op).as_deref(), tells_validity) {
        (None, false) => check("return type", value, op.result_at(0)?.ty()),
        (Some(_), false) => op
            .op_error("\"return_value_and_is_valid\" attribute must be specified when the return type is a struct type")
            .emit(),
        (Some(&[first, second]), true) => {
            check("first element in the returned struct", value, first)?;
            check("second element in the returned struct", Type::I1, second)
        }
        _ => op.op_error("expected return type to be a two-element struct").emit(),
    }
}

fn matching_lanes(op: Op<'_>) -> Checked {
    match keyword(op, "kind")? {
        "all" => ensure!(
            op,
            members(op).is_some_and(|members| members[..] == [Type::I32, Type::I1]),
            "match.sync 'all' returns a two element struct with first element as i32 and second element as i1"
        ),
        _ => ensure!(op, op.result_at(0)?.ty() == Type::I32, "match.sync 'any' returns an i32"),
    }
    Some(())
}

fn vote(op: Op<'_>) -> Checked {
    match keyword(op, "kind")? {
        "ballot" => ensure!(op, op.result_at(0)?.ty() == Type::I32, "vote.sync 'ballot' returns an i32"),
        _ => ensure!(op, op.result_at(0)?.ty() == Type::I1, "vote.sync 'any', 'all' and 'uni' returns an i1"),
    }
    Some(())
}

fn reduce(op: Op<'_>) -> Checked {
    let (cx, ty, kind) = (op.cx(), op.result_at(0)?.ty(), keyword(op, "kind")?);
    for flag in ["abs", "nan"] {
        ensure!(op, ty == Type::F32 || !is_set(op, flag), "{flag} attribute is supported only for f32 type");
    }
    let wanted = if matches!(kind, "fmin" | "fmax") { Type::F32 } else { Type::I32 };
    ensure!(
        op,
        ty == wanted,
        "'{kind}' redux kind unsupported with {} type. Only supported type is {}.",
        ty.quoted(cx),
        wanted.quoted(cx)
    );
    Some(())
}

fn permute(op: Op<'_>) -> Checked {
    let mode = keyword(op, "mode")?;
    let needs_high = matches!(mode, "default" | "f4e" | "b4e");
    let verb = if needs_high { "requires" } else { "does not accept" };
    ensure_plain!(op, has(op, "hi") == needs_high, "mode '{mode}' {verb} 'hi' operand.");
    Some(())
}

fn event(op: Op<'_>) -> Checked {
    let (id, has_mask) = (op.int_attr("eventId"), op.has_attr("maskedEventId"));
    ensure!(op, id.is_some() || has_mask, "either `id` or `mask` must be set");
    ensure!(op, id.is_none() || !has_mask, "`id` and `mask` cannot be set at the same time");
    ensure!(op, (0..16).contains(&id?), "`id` must be between 0 and 15");
    Some(())
}

fn register_limit(op: Op<'_>) -> Checked {
    let count = op.int_attr("regCount")?;
    ensure!(op, count % 8 == 0, "new register size must be multiple of 8");
    ensure!(op, (24..=256).contains(&count), "new register size must be in between 24 to 256");
    Some(())
}

fn query(op: Op<'_>) -> Checked {
    match keyword(op, "query_type")? {
        "is_canceled" => ensure!(op, op.result_at(0)?.ty() == Type::I1, "is_canceled query type returns an i1"),
        _ => ensure!(
            op,
            op.result_at(0)?.ty() == Type::I32,
            "get_first_cta_id_x, get_first_cta_id_y, get_first_cta_id_z query types return an i32"
        ),
    }
    Some(())
}
