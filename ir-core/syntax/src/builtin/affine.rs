//! Affine maps and integer sets, over declared names or over SSA values.

use ir::{AffineConstraint, AffineExpr, AffineMap, AffineOperator, Diagnostic, IntegerSet, Rule, TextRange};
use rustc_hash::FxHashMap;

use crate::{Brackets, Parsed, Parser, Tok, Use};

/// How many operators deep an expression may be. A sum is as deep as it has terms.
pub const MAX_AFFINE_DEPTH: u32 = 100_000;

/// The values that an expression names, in the order of their positions.
#[derive(Default)]
pub struct AffineValues {
    pub dims: Vec<Use>,
    pub symbols: Vec<Use>,
}

#[derive(Default)]
struct Scope<'a> {
    names: FxHashMap<&'a str, AffineExpr>,
    /// Present where SSA values may be used.
    values: Option<AffineValues>,
}

enum Structure {
    Map(AffineMap),
    Set(IntegerSet),
}

impl<'a> Parser<'a> {
    /// `(d0)[s0] -> (d0 + s0)`.
    pub fn affine_map(&mut self) -> Parsed<AffineMap> {
        let start = self.range();
        match self.affine_structure()? {
            Structure::Map(map) => Ok(map),
            Structure::Set(_) => self.error_at(start, "expected AffineMap, but got IntegerSet"),
        }
    }

    /// `(d0)[s0] : (d0 >= s0)`.
    pub fn integer_set(&mut self) -> Parsed<IntegerSet> {
        let start = self.range();
        match self.affine_structure()? {
            Structure::Set(set) => Ok(set),
            Structure::Map(_) => self.error_at(start, "expected IntegerSet, but got AffineMap"),
        }
    }

    /// `[%i + 1, symbol(%n)]`.
    pub fn affine_map_of_values(&mut self, brackets: Brackets) -> Parsed<(AffineMap, AffineValues)> {
        let mut scope = Scope { values: Some(AffineValues::default()), ..Scope::default() };
        let results = self.affine_results(brackets, " in affine map", &mut scope)?;
        let values = scope.values.unwrap_or_default();
        Ok((AffineMap { dims: values.dims.len() as u32, symbols: values.symbols.len() as u32, results }, values))
    }

    /// `%i + symbol(%n)`.
    pub fn affine_expr_of_values(&mut self) -> Parsed<(AffineExpr, AffineValues)> {
        let mut scope = Scope { values: Some(AffineValues::default()), ..Scope::default() };
        Ok((self.affine_sum(&mut scope)?, scope.values.unwrap_or_default()))
    }

    /// An expression over names that the caller has declared.
    pub fn affine_expr(&mut self, names: impl IntoIterator<Item = (&'a str, AffineExpr)>) -> Parsed<AffineExpr> {
        self.affine_sum(&mut Scope { names: names.into_iter().collect(), values: None })
    }

    fn affine_structure(&mut self) -> Parsed<Structure> {
        let scope = &mut Scope::default();
        let dims = self.affine_names(Brackets::Paren, " in dimensional identifier list", AffineExpr::Dim, scope)?;
        let symbols = self.affine_names(Brackets::OptionalSquare, " in symbol list", AffineExpr::Symbol, scope)?;
        if self.eat(Tok::Arrow) {
            let results = self.affine_results(Brackets::Paren, " in affine map range", scope)?;
            return Ok(Structure::Map(AffineMap { dims, symbols, results }));
        }
        self.expect_or(Tok::Colon, "expected '->' or ':'")?;
        let mut constraints = Vec::new();
        let constraint = |p: &mut Self| p.affine_constraint(scope).map(|constraint| constraints.push(constraint));
        self.list_in(Brackets::Paren, " in integer set constraint list", constraint)?;
        if constraints.is_empty() {
            constraints.push(AffineConstraint { expr: AffineExpr::Constant(0), is_equality: true });
        }
        Ok(Structure::Set(IntegerSet { dims, symbols, constraints }))
    }

    /// Declares a list of names, and counts them.
    fn affine_names(
        &mut self,
        brackets: Brackets,
        context: &str,
        make: fn(u32) -> AffineExpr,
        scope: &mut Scope<'a>,
    ) -> Parsed<u32> {
        let mut count = 0;
        self.list_in(brackets, context, |p| {
            if !p.at(Tok::Word) {
                return p.wrong_token("expected bare identifier");
            } else if scope.names.insert(p.spelling(), make(count)).is_some() {
                return p.error(format_args!("redefinition of identifier '{}'", p.spelling()));
            }
            p.bump();
            count += 1;
            Ok(())
        })?;
        Ok(count)
    }

    fn affine_results(&mut self, brackets: Brackets, context: &str, scope: &mut Scope<'a>) -> Parsed<Vec<AffineExpr>> {
        let mut results = Vec::new();
        self.list_in(brackets, context, |p| p.affine_sum(scope).map(|result| results.push(result)))?;
        Ok(results)
    }

    fn affine_constraint(&mut self, scope: &mut Scope<'a>) -> Parsed<AffineConstraint> {
        let left = self.affine_sum(scope)?;
        let relation =
            [Tok::Greater, Tok::Less, Tok::Equal].into_iter().find(|&it| self.eat(it) && self.eat(Tok::Equal));
        let expr = match relation {
            Some(Tok::Less) => self.affine_sum(scope)? - left,
            Some(_) => left - self.affine_sum(scope)?,
            None => return self.error("expected '== affine-expr' or '>= affine-expr' at end of affine constraint"),
        };
        Ok(AffineConstraint { expr, is_equality: relation == Some(Tok::Equal) })
    }

    fn affine_sum(&mut self, scope: &mut Scope<'a>) -> Parsed<AffineExpr> {
        let mut sum = self.affine_product(scope, false)?;
        while matches!(self.peek(), Tok::Plus | Tok::Minus) {
            let (place, is_minus) = (self.range(), self.bump() == "-");
            let term = self.affine_product(scope, true)?;
            sum = self.within_affine_limit(if is_minus { sum - term } else { sum + term }, place)?;
        }
        Ok(sum)
    }

    fn affine_product(&mut self, scope: &mut Scope<'a>, follows_operator: bool) -> Parsed<AffineExpr> {
        let mut product = self.affine_operand(scope, follows_operator)?;
        loop {
            let operator = match self.spelling() {
                "*" => AffineOperator::Mul,
                "mod" => AffineOperator::Mod,
                "floordiv" => AffineOperator::FloorDiv,
                "ceildiv" => AffineOperator::CeilDiv,
                _ => return Ok(product),
            };
            let (place, name) = (self.range(), self.bump());
            let right = self.affine_operand(scope, true)?;
            if !(right.is_symbolic() || operator == AffineOperator::Mul && product.is_symbolic()) {
                let culprit = match operator {
                    AffineOperator::Mul => "at least one of the multiply operands".to_owned(),
                    _ => format!("right operand of {name}"),
                };
                let message = format!("non-affine expression: {culprit} has to be either a constant or symbolic");
                return self.error_at(place, message);
            }
            product = self.within_affine_limit(AffineExpr::binary(operator, product, right), place)?;
        }
    }

    fn within_affine_limit(&mut self, expr: AffineExpr, place: TextRange) -> Parsed<AffineExpr> {
        if expr.depth() <= MAX_AFFINE_DEPTH {
            return Ok(expr);
        }
        let message = format!("affine expression is longer than the limit of {MAX_AFFINE_DEPTH} operators");
        self.report(Diagnostic::new(Rule::Limit, place, message))
    }

    fn affine_operand(&mut self, scope: &mut Scope<'a>, follows_operator: bool) -> Parsed<AffineExpr> {
        let known = match self.peek() {
            Tok::Word if self.at_keyword("symbol") => {
                self.bump();
                self.expect_in(Tok::LParen, " at start of SSA symbol")?;
                let symbol = self.affine_value(scope, true)?;
                return self.expect_in(Tok::RParen, " at end of SSA symbol").map(|()| symbol);
            }
            Tok::Value => return self.affine_value(scope, false),
            Tok::Word => match scope.names.get(self.spelling()) {
                Some(expr) => expr.clone(),
                None => return self.wrong_token("use of undeclared identifier"),
            },
            Tok::Integer => match self.peek_unsigned() {
                Some(value) => AffineExpr::Constant(value),
                None => return self.error("constant too large for index"),
            },
            Tok::LParen => {
                self.bump();
                if self.at(Tok::RParen) {
                    return self.error("no expression inside parentheses");
                }
                let inner = self.nested(|p| p.affine_sum(scope))?;
                return self.expect(Tok::RParen).map(|()| inner);
            }
            Tok::Minus => {
                self.bump();
                return self.nested(|p| p.affine_operand(scope, follows_operator)).map(|operand| -operand);
            }
            _ if follows_operator => return self.error("missing right operand of binary operator"),
            Tok::Plus | Tok::Star => return self.error("missing left operand of binary operator"),
            _ => return self.error("expected affine expression"),
        };
        self.bump();
        Ok(known)
    }

    /// A value is a dimension or a symbol, whichever its first use makes it.
    fn affine_value(&mut self, scope: &mut Scope<'a>, is_symbol: bool) -> Parsed<AffineExpr> {
        let Some(values) = &mut scope.values else { return self.wrong_token("unexpected ssa identifier") };
        if !self.at(Tok::Value) {
            return self.wrong_token("expected ssa identifier");
        }
        let start = self.range();
        let value = self.operand()?;
        let expr = scope.names.entry(self.slice(self.range_from(start))).or_insert_with(|| {
            let list = if is_symbol { &mut values.symbols } else { &mut values.dims };
            let position = list.len() as u32;
            list.push(value);
            if is_symbol { AffineExpr::Symbol(position) } else { AffineExpr::Dim(position) }
        });
        Ok(expr.clone())
    }
}
