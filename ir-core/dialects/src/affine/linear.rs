//! Affine expressions as sums of terms, which is how MLIR simplifies them and finds their bounds.

use std::collections::BTreeMap;

use ir::AffineExpr::{self, Binary, Constant, Dim, Symbol};
use ir::AffineOperator as Operator;

/// Deeper expressions are left as they are, which bounds the stack and the work.
const DEEPEST: u32 = 200;

/// In the order in which a sum is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Dim(u32),
    Symbol(u32),
    /// By its place in [`Flattener::quotients`].
    Quotient(usize),
    One,
}

/// The factor of each term.
type Sum = BTreeMap<Term, i64>;

#[derive(Default)]
struct Flattener {
    quotients: Vec<AffineExpr>,
}

/// The expression with like terms gathered. One that multiplies or divides by a symbol stays as it is.
pub(super) fn simplified(expr: &AffineExpr) -> AffineExpr {
    let mut flattener = Flattener::default();
    flattener.flatten(expr).map_or_else(|| expr.clone(), |sum| flattener.write(&sum))
}

/// The least or greatest value of an expression. `of_input` gives those of a dimension or symbol.
pub(super) fn bound(
    expr: &AffineExpr,
    is_upper: bool,
    of_input: &dyn Fn(&AffineExpr, bool) -> Option<i64>,
) -> Option<i64> {
    if let Binary(operator @ (Operator::FloorDiv | Operator::CeilDiv | Operator::Mod), sides) = expr {
        let divisor = sides.right.as_constant().filter(|divisor| *divisor > 0 && expr.depth() <= DEEPEST)?;
        let end = |is_upper| bound(&sides.left, is_upper, of_input);
        if *operator != Operator::Mod {
            return AffineExpr::binary(*operator, Constant(end(is_upper)?), Constant(divisor)).as_constant();
        }
        // A remainder of a remainder is not followed, as each level would double the work.
        let ends = sides.left.sides_of(Operator::Mod).map_or_else(|| end(false).zip(end(true)), |_| None);
        let ends = ends.filter(|(least, most)| least.div_euclid(divisor) == most.div_euclid(divisor));
        let (least, most) = ends.unwrap_or((0, divisor - 1));
        return Some(if is_upper { most } else { least }.rem_euclid(divisor));
    }
    let mut terms = Flattener::default().flatten(expr)?.into_iter().filter(|(_, factor)| *factor != 0);
    terms.try_fold(0i64, |total, (term, factor)| {
        let value = match term {
            Term::Dim(position) => of_input(&Dim(position), is_upper == (factor > 0))?,
            Term::Symbol(position) => of_input(&Symbol(position), is_upper == (factor > 0))?,
            Term::Quotient(_) => return None,
            Term::One => 1,
        };
        total.checked_add(value.checked_mul(factor)?)
    })
}

impl Flattener {
    fn flatten(&mut self, expr: &AffineExpr) -> Option<Sum> {
        let (operator, sides) = match expr {
            Dim(position) => return Some([(Term::Dim(*position), 1)].into()),
            Symbol(position) => return Some([(Term::Symbol(*position), 1)].into()),
            Constant(value) => return Some([(Term::One, *value)].into()),
            Binary(..) if expr.depth() > DEEPEST => return None,
            Binary(operator, sides) => (*operator, sides),
        };
        let left = self.flatten(&sides.left)?;
        if operator == Operator::Add {
            return plus(left, self.flatten(&sides.right)?, 1);
        }
        match (operator, sides.right.as_constant()?) {
            (Operator::Mul, factor) => plus(Sum::new(), left, factor),
            (_, ..=0) => None,
            (Operator::Mod, modulus) => {
                let quotient = self.quotient(Operator::FloorDiv, &left, modulus);
                plus(left, quotient, -modulus)
            }
            (_, divisor) => Some(self.quotient(operator, &left, divisor)),
        }
    }

    fn quotient(&mut self, operator: Operator, dividend: &Sum, divisor: i64) -> Sum {
        let common = dividend.values().fold(divisor, |common, factor| gcd(common, (factor % divisor).abs()));
        let reduced = dividend.iter().map(|(&term, factor)| (term, factor / common)).collect();
        if common == divisor {
            return reduced;
        }
        let quotient = AffineExpr::binary(operator, self.write(&reduced), Constant(divisor / common));
        let position = self.quotients.iter().position(|known| *known == quotient).unwrap_or_else(|| {
            self.quotients.push(quotient);
            self.quotients.len() - 1
        });
        [(Term::Quotient(position), 1)].into()
    }

    fn write(&self, sum: &Sum) -> AffineExpr {
        sum.iter().fold(Constant(0), |written, (term, &factor)| {
            let term = match *term {
                Term::Dim(position) => Dim(position),
                Term::Symbol(position) => Symbol(position),
                Term::Quotient(position) => self.quotients[position].clone(),
                Term::One => Constant(1),
            };
            written + term * Constant(factor)
        })
    }
}

/// `sum + other * scale`, unless that overflows.
fn plus(mut sum: Sum, other: Sum, scale: i64) -> Option<Sum> {
    for (term, factor) in other {
        let total = sum.entry(term).or_default();
        *total = total.checked_add(factor.checked_mul(scale)?)?;
    }
    Some(sum)
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
