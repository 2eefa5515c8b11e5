//! The folders of `complex`.

use ir::{AttrKind, Op, OpName, op_name};

use crate::fold::*;

pub(crate) fn register(folders: &mut Folders) {
    let inverses = [("neg", "neg"), ("conj", "conj"), ("log", "exp"), ("exp", "log")];
    for names in inverses {
        let [outer, inner] = [names.0, names.1].map(|name| OpName::new(&format!("complex.{name}")));
        folders.add(outer, move |op| made_by(op.operand_at(0)?, inner)?.operand_at(0).map(Fold::from));
    }
    folders.add("complex.re", |op| part(op, 0));
    folders.add("complex.im", |op| part(op, 1));
    folders.add("complex.create", |op| {
        let (re, im) = sides(op)?;
        let whole = made_by(re, op_name!("complex.re"))?.operand_at(0)?;
        (whole == made_by(im, op_name!("complex.im"))?.operand_at(0)?).then(|| whole.into())
    });
    folders.add("complex.bitcast", shaped::unchanged);
    folders.add("complex.add", |op| {
        let ((lhs, rhs), subtraction) = (sides(op)?, op_name!("complex.sub"));
        lhs_beside(lhs, subtraction, rhs).or_else(|| lhs_beside(rhs, subtraction, lhs)).map(Fold::from)
    });
    folders.add("complex.sub", |op| {
        lhs_beside(op.operand_at(0)?, op_name!("complex.add"), op.operand_at(1)?).map(Fold::from)
    });
    folders.add(["complex.add", "complex.sub"], |op| identity(op, 0.0));
    folders.add(["complex.mul", "complex.div"], |op| identity(op, 1.0));
}

fn part(op: Op<'_>, index: usize) -> Option<Fold> {
    let whole = op.operand_at(0)?;
    match constant_of(whole).and_then(|constant| constant.as_array(op.cx())) {
        Some(parts) => parts.get(index).map(|&part| part.into()),
        None => made_by(whole, op_name!("complex.create"))?.operand_at(index).map(Fold::from),
    }
}

/// The left operand, if the right one is this real number.
fn identity(op: Op<'_>, real: f64) -> Option<Fold> {
    let (cx, (lhs, rhs)) = (op.cx(), sides(op)?);
    let parts = constant_of(rhs)?.as_array(cx)?.iter().map(|part| match part.kind(cx) {
        AttrKind::Float { bits, ty } => Some(ty.float_kind(cx)?.to_f64(*bits)),
        _ => None,
    });
    parts.eq([Some(real), Some(0.0)]).then(|| lhs.into())
}
