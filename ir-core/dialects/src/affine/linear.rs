//! Affine expressions as sums of terms, which is how MLIR simplifies them and finds their bounds.

use std::collections::BTreeMap;

use ir::AffineExpr::{self, Binary, Constant, Dim, Symbol};
use ir::{AffineOperator as Operator, gcd};

/// Deeper expressions are left as they are, which bounds the stack and the work.
const DEEPEST: u32 = 200;

/// In the order in which a sum is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Dim(u32),
    Symbol(u32),
    /// A quotient, or what is not linear, by its place in [`Flattener::wholes`].
    Whole(usize),
    One,
}

/// The factor of each term.
type Sum = BTreeMap<Term, i64>;

#[derive(Default)]
struct Flattener {
    wholes: Vec<AffineExpr>,
}

/// The expression with like terms gathered.
pub(super) fn simplified(expr: &AffineExpr) -> AffineExpr {
    if expr.depth() > DEEPEST {
        return expr.clone();
    }
    let (expr, mut flattener) = (cancel_symbols(expr), Flattener::default());
    let Some(sum) = flattener.flatten(&expr) else { return expr };
    let is_nonlinear = |part: &AffineExpr| matches!(part, Binary(operator, sides) if *operator != Operator::Add && sides.right.as_constant().is_none());
    let written = flattener.write(&sum);
    if written != expr && expr.parts().any(is_nonlinear) { flattener.write_by_input(&sum) } else { written }
}

/// Carries out the divisions by a symbol that is a factor of the dividend.
fn cancel_symbols(expr: &AffineExpr) -> AffineExpr {
    let Binary(operator, sides) = expr else { return expr.clone() };
    let (left, right) = (cancel_symbols(&sides.left), cancel_symbols(&sides.right));
    let divides = !matches!(operator, Operator::Add | Operator::Mul) && matches!(right, Symbol(_));
    match divides.then(|| without_factor(&left, &right)).flatten() {
        Some(_) if *operator == Operator::Mod => Constant(0),
        Some(quotient) => quotient,
        None => AffineExpr::binary(*operator, left, right),
    }
}

fn without_factor(expr: &AffineExpr, factor: &AffineExpr) -> Option<AffineExpr> {
    match expr {
        Constant(0) => Some(Constant(0)),
        Binary(Operator::Mul, sides) => match without_factor(&sides.left, factor) {
            Some(left) => Some(left * sides.right.clone()),
            None => Some(sides.left.clone() * without_factor(&sides.right, factor)?),
        },
        Binary(operator @ (Operator::Add | Operator::Mod), sides) => Some(AffineExpr::binary(
            *operator,
            without_factor(&sides.left, factor)?,
            without_factor(&sides.right, factor)?,
        )),
        _ => (expr == factor).then_some(Constant(1)),
    }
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
            Term::Whole(_) => return None,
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
        let Some(constant) = sides.right.as_constant() else {
            let right = self.flatten(&sides.right)?;
            return Some(self.whole(AffineExpr::binary(operator, self.write(&left), self.write(&right))));
        };
        match (operator, constant) {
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
        self.whole(AffineExpr::binary(operator, self.write(&reduced), Constant(divisor / common)))
    }

    /// An expression as one term.
    fn whole(&mut self, expr: AffineExpr) -> Sum {
        let position = self.wholes.iter().position(|known| *known == expr).unwrap_or_else(|| {
            self.wholes.push(expr);
            self.wholes.len() - 1
        });
        [(Term::Whole(position), 1)].into()
    }

    fn expr_of(&self, term: Term) -> AffineExpr {
        match term {
            Term::Dim(position) => Dim(position),
            Term::Symbol(position) => Symbol(position),
            Term::Whole(position) => self.wholes[position].clone(),
            Term::One => Constant(1),
        }
    }

    fn write<'s>(&self, terms: impl IntoIterator<Item = (&'s Term, &'s i64)>) -> AffineExpr {
        terms.into_iter().fold(Constant(0), |written, (&term, &factor)| written + self.expr_of(term) * Constant(factor))
    }

    /// MLIR's order for a sum that is not linear: by the position of the input that each term starts with.
    fn write_by_input(&self, sum: &Sum) -> AffineExpr {
        let mut terms: Vec<_> = sum.iter().collect();
        terms.sort_by_cached_key(|&(&term, _)| match (term, self.expr_of(term)) {
            (Term::Dim(position), _) => (position, 0, 0),
            (Term::Symbol(position), _) => (position, 3, 0),
            (Term::Whole(nth), Binary(_, sides)) => match (&sides.left, &sides.right) {
                (&Dim(position), Constant(_)) => (position, 1, usize::MAX - nth),
                (&Dim(position), &Symbol(other)) => (position, 2, other as usize),
                (&Symbol(position), Constant(_) | Symbol(_)) => (position, 4, nth),
                _ => (u32::MAX, 0, 0),
            },
            _ => (u32::MAX, 0, 0),
        });
        self.write(terms)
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
