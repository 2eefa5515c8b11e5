//! Constructors that keep expressions small, since specs are stored and evaluated often.

use ir::spec::{BinaryOp, Expr, Function};

pub fn not(operand: Expr) -> Expr {
    match operand {
        Expr::True => Expr::False,
        Expr::False => Expr::True,
        Expr::Unknown => Expr::Unknown,
        operand => Expr::Not(operand.into()),
    }
}

pub fn all_of(operands: Vec<Expr>) -> Expr {
    let mut flat: Vec<Expr> = Vec::new();
    let terms = operands.into_iter().flat_map(|operand| match operand {
        Expr::And(inner) => inner,
        operand => vec![operand],
    });
    for term in terms {
        if term == Expr::False {
            return term;
        }
        if term != Expr::True && !flat.iter().any(|earlier| says_the_same(earlier, &term)) {
            flat.push(term);
        }
    }
    if flat.len() > 1 { Expr::And(flat) } else { flat.pop().unwrap_or(Expr::True) }
}

fn says_the_same(first: &Expr, second: &Expr) -> bool {
    match (first, second) {
        (Expr::Binary(BinaryOp::Eq, a, b), Expr::Binary(BinaryOp::Eq, c, d)) if a == d && b == c => true,
        _ => first == second,
    }
}

pub fn any_of(operands: Vec<Expr>) -> Expr {
    let mut flat: Vec<Expr> = Vec::new();
    let terms = operands.into_iter().flat_map(|operand| match operand {
        Expr::Or(inner) => inner,
        operand => vec![operand],
    });
    for term in terms {
        if term == Expr::True {
            return term;
        }
        if let Some(last) = flat.last_mut()
            && let Some(merged) = merged_choices(last, &term)
        {
            *last = merged;
        } else if term != Expr::False && !flat.contains(&term) {
            flat.push(term);
        }
    }
    if flat.len() > 1 { Expr::Or(flat) } else { flat.pop().unwrap_or(Expr::False) }
}

/// Turns `x == 1 || x == 2` into a test for membership.
fn merged_choices(first: &Expr, second: &Expr) -> Option<Expr> {
    let ((value, first), (other, second)) = (choices(first)?, choices(second)?);
    (value == other).then(|| Expr::Call(Function::Contains, vec![Expr::List([first, second].concat()), value.clone()]))
}

fn choices(test: &Expr) -> Option<(&Expr, &[Expr])> {
    match test {
        Expr::Binary(BinaryOp::Eq, value, choice) if matches!(**choice, Expr::Int(_)) => {
            Some((value, std::slice::from_ref(choice)))
        }
        Expr::Call(Function::Contains, arguments) => match &arguments[..] {
            [Expr::List(choices), value] => Some((value, choices)),
            _ => None,
        },
        _ => None,
    }
}

pub fn binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    let folded = match (op, &left, &right) {
        (BinaryOp::Sub, Expr::Int(left), Expr::Int(right)) => left.checked_sub(*right),
        (BinaryOp::Mul, Expr::Int(left), Expr::Int(right)) => left.checked_mul(*right),
        (BinaryOp::BitOr, Expr::Int(left), Expr::Int(right)) => Some(left | right),
        _ => None,
    };
    folded.map_or_else(|| Expr::Binary(op, left.into(), right.into()), Expr::Int)
}

pub fn choose(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    match condition {
        Expr::True => then,
        Expr::False => otherwise,
        condition => Expr::If(condition.into(), then.into(), otherwise.into()),
    }
}

pub fn with(subject: Expr, body: Expr) -> Expr {
    match (subject, body) {
        (Expr::Subject, body) | (_, body @ (Expr::True | Expr::False | Expr::Unknown)) => body,
        (subject, body) => Expr::With(subject.into(), body.into()),
    }
}

/// The number of nodes.
pub fn size(expr: &Expr) -> usize {
    1 + expr.children().map(size).sum::<usize>()
}
