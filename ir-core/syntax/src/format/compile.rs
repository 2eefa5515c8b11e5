//! Reads the text of a format. It may come from a user's configuration, so nothing about it is assumed.

use ir::spec::{AttrKind, OpSpec};
use ir::{DefName, OpInfo, OpName};

use super::resolution::{Resolution, Seen};
use super::{
    Argument, AttrVariable, Count, Custom, Element, Group, Item, OpFormat, Optional, Presence, TypeClass, all_operands,
    spacing, value_spec,
};
use crate::{Hooks, lexer};

const MAX_NESTING: usize = 32;

type Compiled<T> = Result<T, String>;

impl OpFormat {
    /// The error says what is wrong with the format, or which directive we lack.
    pub fn compile(text: &str, info: &OpInfo, hooks: &Hooks) -> Compiled<OpFormat> {
        let spec = &info.spec;
        let mut compiler =
            Compiler { rest: text, info, spec, hooks, seen: Seen::new(spec), depth: 0, is_ref: false, in_group: false };
        let mut elements = Vec::new();
        while !compiler.rest.trim_start().is_empty() {
            elements.push(compiler.element()?);
        }
        spacing::lay_out(&mut elements);
        let terminator = spec.find_trait("SingleBlockImplicitTerminator").and_then(|found| found.arguments.first());
        let is_nested = |operand: &ir::spec::ValueSpec| Count::of(&operand.arity) == Count::Nested;
        Ok(OpFormat {
            has_operand_sizes: info.traits.contains(ir::Traits::SIZED_OPERANDS) || spec.operands.iter().any(is_nested),
            has_prop_dict: elements.iter().any(|element| matches!(element.item, Item::PropDict)),
            elements,
            resolution: Resolution::new(info, &compiler.seen, hooks)?,
            spelled_attrs: compiler.seen.attrs,
            terminator: terminator.map(|name| OpName::new(name)),
        })
    }
}

struct Compiler<'a> {
    rest: &'a str,
    info: &'a OpInfo,
    spec: &'a OpSpec,
    hooks: &'a Hooks,
    seen: Seen,
    depth: usize,
    /// Inside `ref(...)`, which binds nothing.
    is_ref: bool,
    /// Directly inside an optional group, where an optional attribute must be written.
    in_group: bool,
}

impl<'a> Compiler<'a> {
    fn eat(&mut self, symbol: char) -> bool {
        self.rest.trim_start().strip_prefix(symbol).inspect(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, symbol: char) -> Compiled<()> {
        if self.eat(symbol) { Ok(()) } else { Err(format!("expected '{symbol}' {}", self.place())) }
    }

    fn place(&self) -> String {
        self.rest.split_whitespace().next().map_or("at the end".to_owned(), |next| format!("before '{next}'"))
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-').unwrap_or(rest.len());
        self.rest = &rest[length..];
        &rest[..length]
    }

    fn in_parens<T>(&mut self, inner: impl FnOnce(&mut Self) -> Compiled<T>) -> Compiled<T> {
        self.expect('(')?;
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(format!("the format nests deeper than {MAX_NESTING} levels"));
        }
        let result = inner(self)?;
        self.depth -= 1;
        self.expect(')').map(|()| result)
    }

    fn at(&self, symbols: &[char]) -> bool {
        self.rest.trim_start().starts_with(symbols)
    }

    fn element(&mut self) -> Compiled<Element> {
        self.item().map(|item| Element { item, is_spaced: false })
    }

    fn item(&mut self) -> Compiled<Item> {
        if self.eat('`') {
            return self.literal();
        } else if self.eat('$') {
            return self.variable();
        } else if self.at(&['(']) {
            return self.optional_group();
        }
        let (spec, many) = (self.spec, |index| Group { index, count: Count::Many });
        Ok(match self.word() {
            "attr-dict" => Item::AttrDict { has_keyword: false },
            "attr-dict-with-keyword" => Item::AttrDict { has_keyword: true },
            "prop-dict" => Item::PropDict,
            "operands" => Item::Operands(self.bind(|seen| &mut seen.operands, many(all_operands(spec)))?),
            "regions" => Item::Regions(self.bind(|seen| &mut seen.regions, many(spec.regions.len()))?),
            "successors" => Item::Successors(self.bind(|seen| &mut seen.successors, many(spec.successors.len()))?),
            "type" => {
                let group = self.in_parens(Self::typed_group)?;
                let single = value_spec(spec, group.index).filter(|_| group.count == Count::One);
                let class = single.and_then(|value| match (&value.constraint.def, &value.constraint.builtin_class) {
                    (Some(def), _) => Some(TypeClass::Def(DefName::new(def))),
                    _ if value.constraint.has_native_class => Some(TypeClass::Native),
                    (_, class) => Some(TypeClass::Builtin(ir::spec::Class::Builtin(class.clone()?))),
                });
                Item::Types(group, class)
            }
            "functional-type" => self.in_parens(|c| {
                let inputs = c.typed_group()?;
                c.expect(',')?;
                Ok(Item::FunctionalType(inputs, c.typed_group()?))
            })?,
            "qualified" => match self.in_parens(Self::item)? {
                Item::Types(group, _) => Item::Types(group, None),
                Item::Attr(variable) => Item::Attr(AttrVariable { is_qualified: true, ..variable }),
                _ => return Err("'qualified' takes a type or an attribute".to_owned()),
            },
            "custom" => self.custom()?,
            "oilist" => self.in_parens(Self::clauses)?,
            "" => return Err(format!("expected a directive, a literal or a variable {}", self.place())),
            other => return Err(format!("'{other}' is not a directive that can stand here")),
        })
    }

    fn literal(&mut self) -> Compiled<Item> {
        let (text, rest) = self.rest.split_once('`').ok_or("a literal is not closed")?;
        self.rest = rest;
        let token = lexer::token_from(text, 0);
        Ok(match text {
            "" | " " => Item::Blank(text == " "),
            "\\n" | "\n" => Item::Newline,
            _ if lexer::is_keyword(text) => Item::Keyword(text.into()),
            _ if token.kind.spelling() == Some(text) => Item::Token(token.kind),
            _ => return Err(format!("`{text}` is neither a keyword nor punctuation")),
        })
    }

    fn variable(&mut self) -> Compiled<Item> {
        let (name, spec) = (self.word(), self.spec);
        let listed = |index, variadic| Group { index, count: if variadic { Count::Many } else { Count::One } };
        if let Some(index) = spec.attribute_index(name) {
            self.bind(|seen| &mut seen.attrs, listed(index, false))?;
            let attribute = &spec.attributes[index];
            let stripped = match &attribute.constraint.kind {
                AttrKind::Def(name) => Some(DefName::new(name)),
                _ => None,
            };
            let may_be_absent = attribute.optional && !self.in_group;
            Ok(Item::Attr(AttrVariable { index, stripped, is_qualified: false, may_be_absent }))
        } else if let Some(index) = spec.operand_index(name) {
            let group = Group { index, count: Count::of(&spec.operands[index].arity) };
            self.bind(|seen| &mut seen.operands, group).map(Item::Operands)
        } else if let Some(index) = spec.region_index(name) {
            self.bind(|seen| &mut seen.regions, listed(index, spec.regions[index].variadic)).map(Item::Regions)
        } else if let Some(index) = spec.successors.iter().position(|successor| successor.name == name) {
            let group = listed(index, spec.successors[index].variadic);
            self.bind(|seen| &mut seen.successors, group).map(Item::Successors)
        } else {
            Err(format!("'${name}' is no operand, attribute, region or successor of '{}'", spec.name))
        }
    }

    fn bind(&mut self, kind: fn(&mut Seen) -> &mut Vec<bool>, group: Group) -> Compiled<Group> {
        if !self.is_ref && std::mem::replace(&mut kind(&mut self.seen)[group.index], true) {
            return Err(format!("what stands {} is already bound", self.place()));
        }
        Ok(group)
    }

    /// What `type(...)` or `functional-type(...)` is applied to.
    fn typed_group(&mut self) -> Compiled<Group> {
        let (is_variable, name, spec) = (self.eat('$'), self.word(), self.spec);
        let index = match name {
            "" => None,
            _ if is_variable => spec.operand_index(name).or(spec.result_index(name).map(|at| at + spec.operands.len())),
            "operands" => Some(all_operands(spec)),
            "results" => Some(all_operands(spec) + 1),
            _ => None,
        };
        let index = index.ok_or_else(|| format!("'{name}' is no operand or result of '{}'", spec.name))?;
        let count = value_spec(spec, index).map_or(Count::Many, |value| Count::of(&value.arity));
        self.bind(|seen| &mut seen.types, Group { index, count })
    }

    fn optional_group(&mut self) -> Compiled<Item> {
        let was_in_group = std::mem::replace(&mut self.in_group, true);
        let mut anchor = Vec::new();
        let mut then = self.in_parens(|c| c.branch(&mut anchor))?;
        let is_inverted = anchor.is_empty();
        let otherwise = if self.eat(':') { self.in_parens(|c| c.branch(&mut anchor))? } else { Vec::new() };
        self.in_group = was_in_group;
        self.expect('?')?;
        match then.iter_mut().map(|element| &mut element.item).find(|item| !item.is_layout()) {
            _ if anchor.is_empty() => return Err("an optional group has no anchor ('^')".to_owned()),
            Some(Item::Attr(variable)) => variable.may_be_absent = true,
            Some(Item::Token(_) | Item::Keyword(_) | Item::Operands(_) | Item::Regions(_) | Item::Custom(_)) => {}
            _ => return Err("an optional group must start with a literal, a variable or 'custom'".to_owned()),
        }
        Ok(Item::Optional(Box::new(Optional { then, otherwise, anchor, is_inverted })))
    }

    fn branch(&mut self, anchor: &mut Vec<Presence>) -> Compiled<Vec<Element>> {
        let mut elements: Vec<Element> = Vec::new();
        while !self.at(&[')']) {
            let mut element = self.element()?;
            if self.eat('^') {
                element.item.add_shown(anchor);
                if elements.iter().any(|earlier| !earlier.item.is_layout()) {
                    self.make_flag(&mut element.item);
                }
            }
            elements.push(element);
        }
        Ok(elements)
    }

    fn make_flag(&self, item: &mut Item) {
        if let Item::Attr(AttrVariable { index, .. }) = *item
            && self.spec.attributes[index].constraint.kind == AttrKind::Unit
        {
            *item = Item::Flag(index);
        }
    }

    fn clauses(&mut self) -> Compiled<Item> {
        let was_in_group = std::mem::replace(&mut self.in_group, false);
        let mut clauses = Vec::new();
        while clauses.is_empty() || self.eat('|') {
            let mut clause = vec![self.element()?];
            clause[0].item.literal().ok_or("a clause of 'oilist' must start with a literal")?;
            while !self.at(&['|', ')']) {
                clause.push(self.element()?);
            }
            if let [_, only] = &mut clause[..] {
                self.make_flag(&mut only.item);
            }
            clauses.push(clause);
        }
        self.in_group = was_in_group;
        if clauses.len() > 128 { Err("'oilist' has over 128 clauses".to_owned()) } else { Ok(Item::Clauses(clauses)) }
    }

    fn custom(&mut self) -> Compiled<Item> {
        self.expect('<')?;
        let name = self.word();
        self.expect('>')?;
        let mut arguments = Vec::new();
        self.in_parens(|c| {
            while !c.at(&[')']) && (arguments.is_empty() || c.eat(',')) {
                arguments.push(c.argument()?);
            }
            Ok(())
        })?;
        let directive = self.hooks.directives.find(self.info.name.dialect(), name, &arguments);
        let directive = directive.ok_or_else(|| format!("the directive 'custom<{name}>' is not known"))?;
        Ok(Item::Custom(Box::new(Custom { directive, arguments })))
    }

    fn argument(&mut self) -> Compiled<Argument> {
        if self.eat('"') {
            let mut is_escaped = false;
            let closes = |c: char| {
                let is_plain = !is_escaped;
                is_escaped = is_plain && c == '\\';
                is_plain && c == '"'
            };
            let (text, rest) = self.rest.split_once(closes).ok_or("a string is not closed")?;
            self.rest = rest;
            return Ok(Argument::Text(text.replace("\\\"", "\"")));
        }
        let before = self.rest;
        if self.word() == "ref" {
            self.is_ref = true;
            return self.in_parens(Self::argument).inspect(|_| self.is_ref = false);
        }
        self.rest = before;
        Ok(match self.item()? {
            Item::Operands(group) => Argument::Operands(group),
            Item::Types(group, _) => Argument::Types(group),
            Item::Attr(variable) => Argument::Attr(variable.index),
            Item::Regions(group) => Argument::Regions(group),
            Item::Successors(group) => Argument::Successors(group),
            Item::AttrDict { .. } | Item::PropDict => Argument::AttrDict,
            _ => return Err("'custom' takes only variables, types, strings and 'attr-dict'".to_owned()),
        })
    }
}
