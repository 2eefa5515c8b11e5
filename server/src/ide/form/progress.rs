//! Following the tokens of an unfinished op through its form. Types and attributes are skipped by their brackets.

use ir::spec::{AttrKind, OpSpec};
use syntax::{FormKind, FormPart, Tok};

use crate::ide::op_text::OwnText;

struct Walk<'f> {
    spec: &'f OpSpec,
    text: &'f OwnText,
    at: usize,
    expected: Vec<&'f FormPart>,
}

/// What may come behind `text`, in the order of the form. None of it is a group. Empty if `text` leaves the form.
pub(super) fn expected_after<'f>(text: &'f OwnText, form: &'f [FormPart], spec: &'f OpSpec) -> Vec<&'f FormPart> {
    let mut walk = Walk { spec, text, at: 0, expected: Vec::new() };
    walk.parts(form);
    if walk.at < text.tokens.len() { Vec::new() } else { walk.expected }
}

/// Each method returns whether the walk goes on.
impl<'f> Walk<'f> {
    fn kind(&self) -> Option<Tok> {
        self.text.tokens.get(self.at).map(|token| token.kind)
    }

    fn spelling(&self) -> &'f str {
        self.text.tokens.get(self.at).map_or("", |token| self.text.text(token.range))
    }

    fn eat(&mut self, kind: Tok) -> bool {
        let is_next = self.kind() == Some(kind);
        self.at += usize::from(is_next);
        is_next
    }

    fn parts(&mut self, parts: &'f [FormPart]) -> bool {
        parts.iter().enumerate().all(|(index, part)| self.part(part, &parts[index + 1..]))
    }

    fn part(&mut self, part: &'f FormPart, rest: &'f [FormPart]) -> bool {
        match &part.kind {
            FormKind::Literal if part.name.is_empty() => true,
            FormKind::Clauses(clauses) => self.clauses(clauses),
            FormKind::Optional(then, otherwise) if self.kind().is_none() => self.parts(then) | self.parts(otherwise),
            FormKind::Optional(then, otherwise) => self.parts(if self.starts(then) { then } else { otherwise }),
            kind if self.kind().is_none() => {
                self.expected.push(part);
                matches!(kind, FormKind::Operands | FormKind::Types | FormKind::AttrDict | FormKind::Custom(_))
            }
            _ if !self.starts(std::slice::from_ref(part)) => {
                matches!(part.kind, FormKind::Operands | FormKind::Types | FormKind::AttrDict)
            }
            FormKind::Literal => {
                self.at += 1;
                true
            }
            _ => self.variable(part, rest),
        }
    }

    fn clauses(&mut self, clauses: &'f [Vec<FormPart>]) -> bool {
        let mut left: Vec<&[FormPart]> = clauses.iter().map(Vec::as_slice).collect();
        while let Some(index) = left.iter().position(|clause| self.starts(clause)) {
            if !self.parts(left.remove(index)) {
                return false;
            }
        }
        if self.kind().is_none() {
            self.expected.extend(left.iter().filter_map(|clause| clause.first()));
        }
        true
    }

    fn starts(&self, parts: &[FormPart]) -> bool {
        let first = parts.iter().find(|part| !matches!(part.kind, FormKind::Literal) || !part.name.is_empty());
        let (Some(first), Some(kind)) = (first, self.kind()) else { return false };
        let is_type = matches!(kind, Tok::Word | Tok::Bang | Tok::LParen | Tok::Less);
        match &first.kind {
            FormKind::Literal => self.spelling() == first.name,
            FormKind::Operand | FormKind::Operands => kind == Tok::Value,
            FormKind::Type | FormKind::Types | FormKind::FunctionalType => is_type,
            FormKind::Region | FormKind::AttrDict => kind == Tok::LBrace,
            FormKind::Successor => kind == Tok::Label,
            FormKind::Attr => match self.spec.attributes.iter().find(|attr| attr.name == first.name) {
                Some(attr) if attr.optional && kind == Tok::LBrace => false,
                Some(attr) if attr.optional && kind == Tok::Word => match &attr.constraint.kind {
                    AttrKind::Enum(cases) => cases.value_of(self.spelling()).is_some(),
                    _ => true,
                },
                _ => !matches!(kind, Tok::Value | Tok::Colon | Tok::Comma | Tok::Arrow | Tok::RParen | Tok::RSquare),
            },
            FormKind::Optional(then, _) => self.starts(then),
            FormKind::Custom(_) | FormKind::Clauses(_) => true,
        }
    }

    fn variable(&mut self, part: &'f FormPart, rest: &'f [FormPart]) -> bool {
        let is_list = matches!(part.kind, FormKind::Operands | FormKind::Types);
        if let FormKind::Custom(variables) = &part.kind {
            let has_region = variables.iter().any(|variable| matches!(variable.kind, FormKind::Region));
            while self.kind().is_some() && !self.ends_custom(rest, has_region) {
                self.at = self.text.end_of_term(self.at);
            }
            self.expected.extend(self.kind().is_none().then_some(part));
            return self.at <= self.text.tokens.len();
        }
        loop {
            if !self.item(part, rest) {
                self.expected.push(part);
                return false;
            }
            if !(is_list && self.eat(Tok::Comma)) {
                return true;
            }
        }
    }

    /// One value, type or attribute. False if the tokens end before it does.
    fn item(&mut self, part: &FormPart, rest: &[FormPart]) -> bool {
        self.eat(Tok::Minus);
        let first = self.kind();
        self.at = self.text.end_of_term(self.at);
        let is_untyped = |attr: &ir::spec::AttrSpec| attr.name == part.name && attr.constraint.value_type.is_none();
        let colon_follows = rest.iter().any(|later| matches!(later.kind, FormKind::Literal) && later.name == ":");
        let goes_on = match (first, &part.kind) {
            (Some(Tok::Value), _) => {
                self.eat(Tok::Hash);
                false
            }
            (Some(Tok::Symbol), _) if self.text.tokens.get(self.at + 1).is_some_and(|it| it.kind == Tok::Colon) => {
                self.eat(Tok::Colon) && self.eat(Tok::Colon)
            }
            (Some(Tok::LParen), _) => self.eat(Tok::Arrow),
            (_, FormKind::Attr) => {
                !colon_follows && self.spec.attributes.iter().any(is_untyped) && self.eat(Tok::Colon)
            }
            _ => false,
        };
        if goes_on {
            self.at = self.text.end_of_term(self.at);
        }
        self.at <= self.text.tokens.len()
    }

    /// Hand-written syntax is taken to end where a later literal of the form stands.
    fn ends_custom(&self, rest: &[FormPart], has_region: bool) -> bool {
        let starts_here = |(index, later): (usize, &FormPart)| match &later.kind {
            FormKind::Literal => self.spelling() == later.name && (index == 0 || later.name != ","),
            FormKind::Optional(then, _) => {
                matches!(then.first(), Some(FormPart { kind: FormKind::Literal, .. })) && self.starts(then)
            }
            FormKind::Clauses(clauses) => clauses.iter().any(|clause| self.starts(clause)),
            FormKind::Region | FormKind::AttrDict => !has_region && self.kind() == Some(Tok::LBrace),
            FormKind::Operand => index == 0 && self.kind() == Some(Tok::Value),
            _ => false,
        };
        matches!(self.kind(), Some(Tok::RParen | Tok::RSquare)) || rest.iter().enumerate().any(starts_here)
    }
}
