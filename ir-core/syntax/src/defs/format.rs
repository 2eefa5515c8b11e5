//! Compiles the declarative format of a type or an attribute.

use ir::DefName;
use ir::spec::{DefSpec, ParamKind};

use super::{Hooks, ParseDefDirective, ParseParam, PrintDef, PrintParam};
use crate::Tok;

pub(super) struct DefFormat {
    pub elements: Vec<Element>,
}

impl DefFormat {
    pub fn ends_with(&self, token: Tok) -> bool {
        self.elements.last().is_some_and(|last| matches!(last.kind, ElementKind::Literal(kind, _) if kind == token))
    }
}

pub(super) struct Element {
    pub kind: ElementKind,
    /// Whether a blank is printed first. As in MLIR, this follows from the format alone.
    pub spaced: bool,
}

pub(super) enum ElementKind {
    Literal(Tok, Box<str>),
    Whitespace(&'static str),
    Field(Field),
    /// `params`, or with keys, `struct(...)`.
    List {
        fields: Vec<Field>,
        has_keys: bool,
    },
    /// `then` is printed if any parameter of `anchor` is present, unless the anchor is in `otherwise`.
    Group {
        then: Vec<Element>,
        otherwise: Vec<Element>,
        anchor: Vec<usize>,
        is_inverted: bool,
    },
}

pub(super) enum Field {
    Param { index: usize, is_qualified: bool, hook: Option<(ParseParam, PrintParam)> },
    Custom { parse: ParseDefDirective, print: PrintDef, arguments: Vec<Argument> },
}

pub(super) enum Argument {
    Param(usize),
    Ref(usize),
    Text(Box<str>),
}

impl Field {
    /// The parameters that it binds.
    pub fn params(&self) -> impl Iterator<Item = usize> {
        let (own, arguments) = match self {
            Self::Param { index, .. } => (Some(*index), &[][..]),
            Self::Custom { arguments, .. } => (None, &arguments[..]),
        };
        let bound = |argument: &Argument| if let Argument::Param(index) = argument { Some(*index) } else { None };
        own.into_iter().chain(arguments.iter().filter_map(bound))
    }
}

impl ElementKind {
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Field(field) => std::slice::from_ref(field),
            Self::List { fields, .. } => fields,
            _ => &[],
        }
    }
}

impl DefFormat {
    /// `None` if the format is malformed, or needs something that we lack.
    pub fn compile(def: DefName, spec: &DefSpec, text: &str, hooks: &Hooks) -> Option<Self> {
        let spacing = Spacing { wanted: true, after_punctuation: false };
        let mut compiler = Compiler { def, spec, hooks, rest: text, spacing, depth: 0 };
        let (elements, _) = compiler.elements()?;
        compiler.rest.trim().is_empty().then_some(Self { elements })
    }
}

#[derive(Clone, Copy)]
struct Spacing {
    wanted: bool,
    after_punctuation: bool,
}

impl Spacing {
    /// Whether a blank comes before the element.
    fn advance(&mut self, kind: &ElementKind) -> bool {
        let before = *self;
        match kind {
            ElementKind::Literal(token, text) => {
                let is_opener = matches!(token, Tok::Less | Tok::LParen | Tok::LBrace | Tok::LSquare);
                let is_closer = matches!(token, Tok::Greater | Tok::RParen | Tok::RBrace | Tok::RSquare | Tok::Comma);
                *self = Self { wanted: !is_opener, after_punctuation: *token != Tok::Word };
                before.wanted && (text.len() > 1 || !is_closer && (before.after_punctuation || !is_opener))
            }
            ElementKind::Whitespace(text) => {
                *self = Self { wanted: false, after_punctuation: before.after_punctuation || text.is_empty() };
                false
            }
            ElementKind::Field(_) | ElementKind::List { .. } => {
                *self = Self { wanted: true, after_punctuation: false };
                before.wanted || !before.after_punctuation
            }
            ElementKind::Group { .. } => false,
        }
    }
}

const MAX_GROUP_DEPTH: u32 = 16;

struct Compiler<'a> {
    def: DefName,
    spec: &'a DefSpec,
    hooks: &'a Hooks,
    rest: &'a str,
    spacing: Spacing,
    depth: u32,
}

impl<'a> Compiler<'a> {
    /// Up to a `)` or the end. Also gives the parameters of the element marked `^`.
    fn elements(&mut self) -> Option<(Vec<Element>, Option<Vec<usize>>)> {
        let (mut elements, mut anchor) = (Vec::new(), None);
        while !matches!(self.rest.trim_start().chars().next(), None | Some(')')) {
            let kind = self.element()?;
            if self.eat("^") {
                anchor = Some(kind.fields().iter().flat_map(Field::params).collect());
            }
            elements.push(Element { spaced: self.spacing.advance(&kind), kind });
        }
        Some((elements, anchor))
    }

    fn element(&mut self) -> Option<ElementKind> {
        Some(if self.eat("`") {
            match self.until('`')? {
                "" => ElementKind::Whitespace(""),
                " " => ElementKind::Whitespace(" "),
                "\\n" => ElementKind::Whitespace("\n"),
                text => ElementKind::Literal(Tok::from_punctuation(text).unwrap_or(Tok::Word), text.into()),
            }
        } else if self.eat("(") {
            self.group()?
        } else if self.eat("params") {
            ElementKind::List { fields: self.all_params()?, has_keys: false }
        } else if self.eat("struct") {
            let fields =
                self.in_parens(|this| if this.eat("params") { this.all_params() } else { this.list(Self::field) })?;
            fields
                .iter()
                .all(|field| field.params().next().is_some())
                .then_some(ElementKind::List { fields, has_keys: true })?
        } else {
            ElementKind::Field(self.field()?)
        })
    }

    /// After the `(`.
    fn group(&mut self) -> Option<ElementKind> {
        self.depth += 1;
        (self.depth <= MAX_GROUP_DEPTH).then_some(())?;
        let spacing = self.spacing;
        let (then, anchor) = self.elements()?;
        self.spacing = spacing;
        self.expect(")")?;
        let (otherwise, other_anchor) =
            if self.eat(":") { self.in_parens(Self::elements)? } else { Default::default() };
        self.expect("?")?;
        self.depth -= 1;
        Some(ElementKind::Group { then, otherwise, is_inverted: anchor.is_none(), anchor: anchor.or(other_anchor)? })
    }

    fn field(&mut self) -> Option<Field> {
        if self.eat("custom") {
            self.expect("<")?;
            let key = (self.def.dialect(), self.until('>')?.trim());
            let (parse, print) = *self.hooks.directives.iter().find(|(found, _)| **found == key)?.1;
            return Some(Field::Custom { parse, print, arguments: self.in_parens(|this| this.list(Self::argument))? });
        }
        let is_qualified = self.eat("qualified");
        let index = if is_qualified { self.in_parens(Self::variable)? } else { self.variable()? };
        self.param(index, is_qualified)
    }

    fn argument(&mut self) -> Option<Argument> {
        Some(if self.eat("ref") {
            Argument::Ref(self.in_parens(Self::variable)?)
        } else if self.eat("\"") {
            Argument::Text(self.until('"')?.into())
        } else {
            Argument::Param(self.variable()?)
        })
    }

    fn all_params(&self) -> Option<Vec<Field>> {
        let written = self.spec.parameters.iter().enumerate().filter(|(_, param)| !param.is_self_type);
        written.map(|(index, _)| self.param(index, false)).collect()
    }

    fn param(&self, index: usize, is_qualified: bool) -> Option<Field> {
        let param = &self.spec.parameters[index];
        let key = (self.def.text(), param.name.as_str());
        let hook = self.hooks.params.iter().find(|(found, _)| **found == key).map(|(_, hook)| *hook);
        let is_readable = hook.is_some() || !param.has_custom_syntax && is_known(&param.kind);
        is_readable.then_some(Field::Param { index, is_qualified, hook })
    }

    fn variable(&mut self) -> Option<usize> {
        self.expect("$")?;
        let length = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(self.rest.len());
        let name;
        (name, self.rest) = self.rest.split_at(length);
        self.spec.parameter_index(name)
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn in_parens<T>(&mut self, inner: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.expect("(")?;
        let result = inner(self)?;
        self.expect(")").map(|()| result)
    }

    fn until(&mut self, end: char) -> Option<&'a str> {
        let text;
        (text, self.rest) = self.rest.split_once(end)?;
        Some(text)
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.rest = self.rest.trim_start().strip_prefix(text)?;
        Some(())
    }

    fn eat(&mut self, text: &str) -> bool {
        self.expect(text).is_some()
    }
}

fn is_known(kind: &ParamKind) -> bool {
    match kind {
        ParamKind::Array(element) => is_known(element),
        kind => *kind != ParamKind::Unknown,
    }
}
