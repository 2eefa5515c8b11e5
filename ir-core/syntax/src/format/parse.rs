//! Parses an op by its format. This is the hottest code there is, so buffers and whatever is interned are reused.

use ir::spec::{Expr, OpSpec};
use ir::{Attr, RegionId, Successor, TextRange, Traits, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Argument, Count, Custom, Element, Group, Item, OpFormat, Optional, Slots, TypeClass, all_operands};
use crate::{Brackets, OpState, Parsed, Parser, Tok, Use};

#[derive(Default)]
pub(crate) struct Memos {
    /// One for each level of nesting that has been reached.
    #[expect(clippy::vec_box, reason = "a box is cheaper to take out and put back")]
    spare: Vec<Box<Parts>>,
    /// What the expression at this address gives for a type. Specs and formats outlive the parser.
    pub(super) types: FxHashMap<(usize, Type), Type>,
    pub(super) integers: FxHashMap<(u64, Type), Attr>,
    /// Entries of attribute dictionaries that meet their op's constraints.
    pub(super) sound_attrs: rustc_hash::FxHashSet<(ir::OpName, ir::NamedAttr)>,
    segments: FxHashMap<SmallVec<[u32; 8]>, Attr>,
}

/// What has been read of one op, by the index of its [`Group`].
#[derive(Default)]
pub(super) struct Parts {
    pub values: Vec<Spelled>,
    pub attrs: Vec<Option<Attr>>,
    pub regions: Vec<Vec<RegionId>>,
    pub successors: Vec<Vec<Successor>>,
}

#[derive(Clone, Default)]
pub(super) struct Spelled {
    pub uses: Vec<Use>,
    pub types: Vec<Type>,
    /// Of the inner groups of a variadic of variadics.
    pub sizes: Vec<usize>,
    /// Where the operands are, or would be.
    pub place: TextRange,
}

impl Spelled {
    pub fn add_group(&mut self, uses: impl IntoIterator<Item = Use>) {
        let before = self.uses.len();
        self.uses.extend(uses);
        self.sizes.push(self.uses.len() - before);
    }
}

impl Parts {
    #[inline]
    fn prepare(&mut self, op: &OpState<'_>) {
        let spec: &OpSpec = &op.info.spec;
        for values in at_least(&mut self.values, all_operands(spec) + 2) {
            values.uses.clear();
            values.types.clear();
            values.sizes.clear();
            values.place = op.name_range;
        }
        at_least(&mut self.attrs, spec.attributes.len()).fill(None);
        at_least(&mut self.regions, spec.regions.len() + 1).iter_mut().for_each(Vec::clear);
        at_least(&mut self.successors, spec.successors.len() + 1).iter_mut().for_each(Vec::clear);
    }
}

#[inline]
fn at_least<T: Clone + Default>(items: &mut Vec<T>, count: usize) -> &mut [T] {
    if items.len() < count {
        items.resize(count, T::default());
    }
    &mut items[..count]
}

impl Parser<'_> {
    /// An `array<i32: ...>` such as `operandSegmentSizes` holds.
    pub fn segment_sizes(&mut self, sizes: impl IntoIterator<Item = usize>) -> Attr {
        let (cx, sizes) = (self.cx, sizes.into_iter().map(|size| size as u32).collect());
        let make = |sizes: &SmallVec<_>| cx.dense_array_attr(Type::I32, sizes.iter().map(|&size: &u32| size.into()));
        *self.scratch.formats.segments.entry(sizes).or_insert_with_key(make)
    }

    /// The type that a spec's builder gives.
    pub(super) fn built_type(&mut self, builder: &Expr) -> Type {
        let (cx, key) = (self.cx, (std::ptr::from_ref(builder).addr(), Type::NONE));
        *self.scratch.formats.types.entry(key).or_insert_with(|| builder.build_type(cx))
    }
}

impl OpFormat {
    pub fn parse<'a>(&'a self, p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
        let mut parts = p.scratch.formats.spare.pop().unwrap_or_default();
        parts.prepare(op);
        let mut reader = Reader { format: self, p, op, parts: &mut parts, properties: None };
        let result = reader.elements(&self.elements).and_then(|()| reader.resolve());
        p.scratch.formats.spare.push(parts);
        result
    }
}

pub(super) struct Reader<'r, 'a> {
    pub format: &'a OpFormat,
    pub p: &'r mut Parser<'a>,
    pub op: &'r mut OpState<'a>,
    pub parts: &'r mut Parts,
    /// What `prop-dict` read.
    pub properties: Option<Attr>,
}

impl<'a> Reader<'_, 'a> {
    /// What nearly every format is made of is read here, and the rest out of line.
    fn elements(&mut self, elements: &'a [Element]) -> Parsed {
        for Element { item, .. } in elements {
            match item {
                Item::Token(token) => self.p.expect(*token)?,
                Item::Blank(_) | Item::Newline => {}
                Item::Operands(group) => self.operands(*group)?,
                Item::Types(group, None) => self.types(*group)?,
                Item::AttrDict { has_keyword: false } => self.p.checked_attr_dict(self.op)?,
                Item::Optional(group) if group.is_ruled_out(self.p.peek()) => {}
                _ => self.element(item)?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn element(&mut self, item: &'a Item) -> Parsed {
        match item {
            Item::Token(_)
            | Item::Blank(_)
            | Item::Newline
            | Item::Operands(_)
            | Item::Types(_, None)
            | Item::AttrDict { has_keyword: false } => unreachable!("`elements` reads these"),
            Item::Keyword(keyword) => self.p.expect_keyword(keyword)?,
            Item::Attr(variable) => self.parts.attrs[variable.index] = variable.parse(self.p, self.op.info)?,
            Item::Flag(index) => self.parts.attrs[*index] = Some(Attr::UNIT),
            Item::Types(group, Some(class)) => self.parts.values[group.index].types.push(match class {
                TypeClass::Def(def) => self.p.stripped_type(*def)?,
                TypeClass::Builtin(class) => self.p.type_of_class(class)?,
                TypeClass::Native => self.p.in_full_or_give_up(Tok::Bang, Parser::ty)?,
            }),
            Item::FunctionalType(inputs, results) => {
                let types = self.p.signature()?;
                self.parts.values[inputs.index].types.extend_from_slice(&types.0);
                self.parts.values[results.index].types.extend_from_slice(&types.1);
            }
            Item::Regions(group) => self.regions(*group)?,
            Item::Successors(group) => self.successors(*group)?,
            Item::AttrDict { has_keyword: true } => {
                let place = self.p.range();
                self.p.optional_attr_dict_with_keyword(self.op)?;
                self.p.check_inherent_attrs(self.op, place)?;
            }
            Item::PropDict if self.p.eat(Tok::Less) => {
                self.properties = Some(self.p.attr()?);
                self.p.expect(Tok::Greater)?;
            }
            // MLIR still asks for the required properties, even if `attr-dict` has them.
            Item::PropDict => self.properties = Some(self.p.cx.dictionary_attr([])),
            Item::Custom(custom) => self.custom(custom)?,
            Item::Optional(group) => self.optional_group(group)?,
            Item::Clauses(clauses) => self.clauses(clauses)?,
        }
        Ok(())
    }

    #[inline]
    fn operands(&mut self, group: Group) -> Parsed {
        let (p, values) = (&mut *self.p, &mut self.parts.values[group.index]);
        values.place = p.range();
        match group.count {
            Count::Optional | Count::Many if !p.at(Tok::Value) => {}
            Count::One | Count::Optional => values.uses.push(p.operand()?),
            Count::Many => p.list(Brackets::None, |p| p.operand().map(|spelled| values.uses.push(spelled)))?,
            Count::Nested => {
                while p.eat(Tok::LParen) {
                    values.add_group(p.operands(Brackets::None)?);
                    p.expect(Tok::RParen)?;
                    if !p.eat(Tok::Comma) {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn types(&mut self, group: Group) -> Parsed {
        let (p, types) = (&mut *self.p, &mut self.parts.values[group.index].types);
        match group.count {
            Count::One => types.push(p.ty()?),
            Count::Optional => types.extend(p.optional_type()?),
            Count::Many => p.list(Brackets::None, |p| p.ty().map(|ty| types.push(ty)))?,
            Count::Nested => {
                while p.at(Tok::LParen) {
                    types.extend(p.types(Brackets::Paren)?);
                    if !p.eat(Tok::Comma) {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    fn regions(&mut self, group: Group) -> Parsed {
        if group.count == Count::Many && !self.p.at(Tok::LBrace) {
            return Ok(());
        }
        loop {
            let region = self.p.region(&[])?;
            self.complete_region(region);
            self.parts.regions[group.index].push(region);
            if group.count == Count::One || !self.p.eat(Tok::Comma) {
                return Ok(());
            }
        }
    }

    fn complete_region(&mut self, region: RegionId) {
        if let Some(terminator) = self.format.terminator {
            self.p.ensure_terminator(region, terminator);
        } else if self.op.info.traits.contains(Traits::SINGLE_BLOCK) {
            self.p.ensure_block(region);
        }
    }

    fn successors(&mut self, group: Group) -> Parsed {
        let successors = &mut self.parts.successors[group.index];
        match group.count {
            Count::One => self.p.successor().map(|successor| successors.push(successor)),
            _ if !self.p.at(Tok::Label) => Ok(()),
            _ => self.p.list(Brackets::None, |p| p.successor().map(|successor| successors.push(successor))),
        }
    }

    fn custom(&mut self, custom: &'a Custom) -> Parsed {
        for argument in &custom.arguments {
            if let Argument::Operands(group) = argument
                && self.parts.values[group.index].uses.is_empty()
            {
                self.parts.values[group.index].place = self.p.range();
            }
        }
        (custom.directive.parse)(self.p, &mut Slots { op: self.op, arguments: &custom.arguments, parts: self.parts })
    }

    #[inline]
    fn optional_group(&mut self, group: &'a Optional) -> Parsed {
        let first = group.then.iter().position(|element| !element.item.is_layout()).unwrap_or_default();
        let (head, rest) = group.then.split_at(first + 1);
        let is_present = match &head[first].item {
            literal @ (Item::Token(_) | Item::Keyword(_)) => self.eat_literal(literal),
            Item::Regions(Group { index, count: Count::One }) => match self.p.optional_region(&[])? {
                Some(region) => {
                    self.parts.regions[*index].push(region);
                    let has_block = self.p.region_blocks(region).len() > 0;
                    has_block.then(|| self.complete_region(region)).is_some()
                }
                None => false,
            },
            _ => {
                let start = self.p.range();
                self.elements(head)?;
                self.p.range() != start
            }
        };
        match (is_present, &group.otherwise[..]) {
            (true, _) => self.elements(rest),
            (false, []) => Ok(()),
            (false, otherwise) => self.elements(otherwise),
        }
    }

    #[inline]
    fn eat_literal(&mut self, literal: &Item) -> bool {
        match literal {
            Item::Token(token) => self.p.eat(*token),
            Item::Keyword(keyword) => self.p.eat_keyword(keyword),
            _ => false,
        }
    }

    fn clauses(&mut self, clauses: &'a [Vec<Element>]) -> Parsed {
        let mut seen = 0u128;
        while let Some(number) = clauses.iter().position(|clause| self.eat_literal(&clause[0].item)) {
            if seen >> number & 1 == 1 {
                let keyword = clauses[number][0].item.literal().unwrap_or_default();
                let message = "clause can appear at most once in the expansion of the oilist directive";
                return self.p.fail_at(self.op.name_range, format_args!("`{keyword}` {message}"));
            }
            seen |= 1 << number;
            self.elements(&clauses[number][1..])?;
        }
        Ok(())
    }
}

impl Optional {
    /// Whether the next token alone shows that there is nothing to read.
    #[inline]
    fn is_ruled_out(&self, next: Tok) -> bool {
        self.otherwise.is_empty()
            && match self.then.first().map(|element| &element.item) {
                Some(Item::Token(token)) => next != *token,
                Some(Item::Keyword(_)) => next != Tok::Word,
                _ => false,
            }
    }
}
