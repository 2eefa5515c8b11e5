//! Affine expressions, maps and sets, as MLIR writes them.

use std::fmt::{self, Formatter};

use ir::{AffineExpr, AffineMap, AffineOperator, IntegerSet};

use super::budget::{self, separated};

/// Writes a dimension or a symbol.
pub type WriteAffineName<'a> = &'a dyn Fn(&mut Formatter<'_>, &AffineExpr) -> fmt::Result;

/// `(d0)[s0] -> (d0 + s0)`.
pub fn show_affine_map(map: &AffineMap) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        write_inputs(out, map.dims, map.symbols)?;
        out.write_str(" -> (")?;
        separated(out, ", ", &map.results, |out, result| write!(out, "{}", show_affine_expr(result)))?;
        out.write_str(")")
    })
}

/// `(d0)[s0] : (d0 - s0 >= 0)`.
pub fn show_integer_set(set: &IntegerSet) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        write_inputs(out, set.dims, set.symbols)?;
        out.write_str(" : (")?;
        separated(out, ", ", &set.constraints, |out, it| {
            write!(out, "{} {} 0", show_affine_expr(&it.expr), if it.is_equality { "==" } else { ">=" })
        })?;
        out.write_str(")")
    })
}

pub fn show_affine_expr(expr: &AffineExpr) -> impl fmt::Display {
    fmt::from_fn(move |out| {
        write_affine_expr(out, expr, &|out, name| match name {
            AffineExpr::Symbol(position) => write!(out, "s{position}"),
            _ => write!(out, "d{}", name.as_dim().unwrap_or_default()),
        })
    })
}

/// An expression with other names for its dimensions and symbols, such as SSA values.
pub fn write_affine_expr(out: &mut Formatter<'_>, expr: &AffineExpr, name: WriteAffineName<'_>) -> fmt::Result {
    let (operator, left, right) = match expr {
        AffineExpr::Dim(_) | AffineExpr::Symbol(_) => return name(out, expr),
        AffineExpr::Constant(value) => return write!(out, "{value}"),
        AffineExpr::Binary(..) if budget::take(1) == 0 => return budget::elide(out),
        AffineExpr::Binary(operator, operands) => (*operator, &operands.left, &operands.right),
    };
    let (bare, tight) = (|expr| show_operand(expr, false, name), |expr| show_operand(expr, true, name));
    match (operator, right.as_constant(), right.with_constant(AffineOperator::Mul)) {
        (AffineOperator::Add, _, Some((term, -1))) => {
            let is_sum = term.sides_of(AffineOperator::Add).is_some();
            write!(out, "{} - {}", bare(left), show_operand(term, is_sum, name))
        }
        (AffineOperator::Add, _, Some((term, factor @ ..-1))) => {
            write!(out, "{} - {} * {}", bare(left), tight(term), factor.unsigned_abs())
        }
        (AffineOperator::Add, Some(value @ ..0), _) => write!(out, "{} - {}", bare(left), value.unsigned_abs()),
        (AffineOperator::Add, ..) => write!(out, "{} + {}", bare(left), bare(right)),
        (AffineOperator::Mul, Some(-1), _) => write!(out, "-{}", tight(left)),
        (AffineOperator::Mul, ..) => write!(out, "{} * {}", tight(left), tight(right)),
        (AffineOperator::Mod, ..) => write!(out, "{} mod {}", tight(left), tight(right)),
        (AffineOperator::FloorDiv, ..) => write!(out, "{} floordiv {}", tight(left), tight(right)),
        (AffineOperator::CeilDiv, ..) => write!(out, "{} ceildiv {}", tight(left), tight(right)),
    }
}

fn show_operand(expr: &AffineExpr, is_tight: bool, name: WriteAffineName<'_>) -> impl fmt::Display {
    let (open, close) = if is_tight && expr.depth() > 0 { ("(", ")") } else { ("", "") };
    fmt::from_fn(move |out| {
        out.write_str(open)?;
        stacker::maybe_grow(64 << 10, 2 << 20, || write_affine_expr(out, expr, name))?;
        out.write_str(close)
    })
}

fn write_inputs(out: &mut Formatter<'_>, dims: u32, symbols: u32) -> fmt::Result {
    let names = |letter: char, count: u32| {
        fmt::from_fn(move |out| separated(out, ", ", 0..count, |out, position| write!(out, "{letter}{position}")))
    };
    write!(out, "({})", names('d', dims))?;
    if symbols == 0 { Ok(()) } else { write!(out, "[{}]", names('s', symbols)) }
}
