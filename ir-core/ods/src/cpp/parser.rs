//! Recursive descent over C++ tokens.

use super::lexer::{self, Token};
use super::{Cpp, Name};

/// Bounds the height of a tree, and so the recursion of everything that walks one.
const MAX_DEPTH: usize = 160;

/// From the loosest binding to the tightest.
const BINARY_OPERATORS: &[&[&str]] =
    &[&["||"], &["&&"], &["|"], &["&"], &["==", "!="], &["<", "<=", ">", ">="], &["<<"], &["+", "-"], &["*", "/", "%"]];

/// Parses all of `text` as one expression, allowing a trailing semicolon.
pub fn parse_expression(text: &str) -> Option<Cpp> {
    let (tokens, is_complete) = lexer::tokens(text);
    let mut parser = Parser { rest: &tokens, depth: 0 };
    let expression = parser.expression()?;
    parser.eat(";");
    (is_complete && parser.rest.is_empty()).then_some(expression)
}

/// Parses the function body in braces that `text` starts with, giving what it returns.
pub fn parse_body(text: &str) -> Option<Cpp> {
    Parser { rest: &lexer::tokens(text).0, depth: 0 }.block()
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    rest: &'a [Token<'a>],
    depth: usize,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<Token<'a>> {
        let (first, rest) = self.rest.split_first()?;
        self.rest = rest;
        Some(*first)
    }

    fn at(&self, text: &str) -> bool {
        matches!(self.rest.first(), Some(Token::Mark(found) | Token::Word(found)) if *found == text)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.at(text) && self.next().is_some()
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }

    fn deepen(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth < MAX_DEPTH).then_some(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let depth = self.depth;
        self.deepen()?;
        let result = parse(self);
        self.depth = depth;
        result
    }

    fn expression(&mut self) -> Option<Cpp> {
        self.nested(|parser| {
            let condition = parser.binary(0)?;
            if !parser.eat("?") {
                return Some(condition);
            }
            let then = parser.expression()?;
            parser.expect(":")?;
            Some(Cpp::If(condition.into(), then.into(), parser.expression()?.into()))
        })
    }

    fn binary(&mut self, lowest_level: usize) -> Option<Cpp> {
        let mut left = self.unary()?;
        loop {
            let mut levels = BINARY_OPERATORS.iter().enumerate().skip(lowest_level);
            let found = levels.find_map(|(level, marks)| Some((level, *marks.iter().find(|mark| self.at(mark))?)));
            let Some((level, mark)) = found else { return Some(left) };
            let mut operands = vec![left];
            // Chains of hundreds of `||` are common, so the associative operators form balanced trees.
            while self.eat(mark) {
                operands.push(self.nested(|parser| parser.binary(level + 1))?);
                if !matches!(mark, "||" | "&&") {
                    break;
                }
            }
            self.deepen()?;
            left = balanced(mark, operands)?;
        }
    }

    fn unary(&mut self) -> Option<Cpp> {
        match ["!", "-", "~", "*", "+"].into_iter().find(|mark| self.eat(mark)) {
            Some(mark) => Some(Cpp::Unary(mark, self.nested(Self::unary)?.into())),
            None => self.nested(Self::postfix),
        }
    }

    fn postfix(&mut self) -> Option<Cpp> {
        let mut value = self.primary()?;
        loop {
            value = if self.eat("(") {
                Cpp::Call(value.into(), self.list(")")?)
            } else if matches!(value, Cpp::Name(_)) && self.eat("{") {
                Cpp::Call(value.into(), vec![Cpp::List(self.list("}")?)])
            } else if self.eat(".") || self.eat("->") {
                self.eat("template");
                Cpp::Member(value.into(), self.name()?)
            } else if self.eat("[") {
                let index = self.expression()?;
                self.expect("]")?;
                Cpp::Index(value.into(), index.into())
            } else {
                return Some(value);
            };
            self.deepen()?;
        }
    }

    fn primary(&mut self) -> Option<Cpp> {
        if matches!(self.rest.first()?, Token::Word(_) | Token::Mark("::")) {
            return self.name().map(Cpp::Name);
        }
        match self.next()? {
            Token::Int(text) => lexer::integer(text).map(Cpp::Int),
            Token::Float(text) => text.trim_end_matches('f').parse().ok().map(Cpp::Float),
            Token::Str(text) => lexer::string(text).map(Cpp::Str),
            Token::Mark("(") => {
                let inner = self.expression()?;
                self.expect(")").map(|()| inner)
            }
            Token::Mark("{") => self.list("}").map(Cpp::List),
            Token::Mark("[") => self.lambda(),
            _ => None,
        }
    }

    fn list(&mut self, close: &str) -> Option<Vec<Cpp>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.expression()?);
            if !self.at(close) {
                self.expect(",")?;
            }
        }
        Some(items)
    }

    fn name(&mut self) -> Option<Name> {
        let mut name = Name::default();
        let mut is_qualified = self.eat("::");
        loop {
            if is_qualified {
                name.path += "::";
            }
            let Token::Word(word) = self.next()? else { return None };
            name.path += word;
            let mut attempt = *self;
            if let Some(arguments) = attempt.template_arguments() {
                name.template_arguments = arguments;
                *self = attempt;
            }
            is_qualified = self.eat("::");
            if !is_qualified {
                return Some(name);
            }
        }
    }

    /// Tells `f<A, B>` from a comparison by its holding nothing but names and numbers.
    fn template_arguments(&mut self) -> Option<Vec<String>> {
        self.expect("<")?;
        let (mut arguments, mut current, mut open) = (Vec::new(), String::new(), 1);
        loop {
            let (Token::Word(text) | Token::Int(text) | Token::Mark(text @ ("::" | "," | "<" | ">" | "*"))) =
                self.next()?
            else {
                return None;
            };
            open += i32::from(text == "<") - i32::from(text == ">");
            if open == 0 || (open == 1 && text == ",") {
                arguments.push(std::mem::take(&mut current));
            } else {
                current += text;
            }
            if open == 0 {
                return Some(arguments);
            }
        }
    }

    fn lambda(&mut self) -> Option<Cpp> {
        while self.next()? != Token::Mark("]") {}
        let mut parameters = Vec::new();
        if self.eat("(") {
            while !self.eat(")") {
                parameters.push(self.declarator()?);
                self.eat(",");
            }
        }
        if self.eat("->") {
            self.name()?;
        }
        Some(Cpp::Lambda(parameters, self.block()?.into()))
    }

    /// A type and a name, as in `const Type &element`; gives the name.
    fn declarator(&mut self) -> Option<String> {
        while self.eat("static") || self.eat("constexpr") || self.eat("const") {}
        self.name()?;
        while self.eat("&") || self.eat("&&") || self.eat("*") || self.eat("const") {}
        let Token::Word(name) = self.next()? else { return None };
        if self.eat("[") {
            self.expect("]")?;
        }
        Some(name.to_owned())
    }

    fn block(&mut self) -> Option<Cpp> {
        self.expect("{")?;
        let result = self.nested(Self::statements)?;
        self.expect("}").map(|()| result)
    }

    /// Statements up to the one that returns.
    fn statements(&mut self) -> Option<Cpp> {
        while self.eat(";") {}
        if self.at("{") {
            return self.block();
        }
        if self.eat("return") {
            let result = self.expression()?;
            return self.expect(";").map(|()| result);
        }
        if self.eat("if") {
            self.expect("(")?;
            let condition = self.expression()?;
            self.expect(")")?;
            let then = self.nested(Self::statements)?;
            self.eat("else");
            return Some(Cpp::If(condition.into(), then.into(), self.nested(Self::statements)?.into()));
        }
        let name = self.declarator()?;
        // What is left of `Builder builder(type)` is a parenthesized expression.
        self.eat("=");
        let value = self.expression()?;
        self.expect(";")?;
        Some(Cpp::Let(name, value.into(), self.nested(Self::statements)?.into()))
    }
}

fn balanced(mark: &'static str, mut operands: Vec<Cpp>) -> Option<Cpp> {
    if operands.len() <= 1 {
        return operands.pop();
    }
    let right = operands.split_off(operands.len() / 2);
    Some(Cpp::Binary(mark, balanced(mark, operands)?.into(), balanced(mark, right)?.into()))
}
