//! Enum attributes that hand-written syntax spells as one optional word, such as `internal` or `fastcc`.

use ir::spec::{AttrKind, EnumSpec, OpSpec};
use ir::{Attr, Checked, Context, DefName, Op, Type, def_name};
use syntax::{OpState, Parser, Printer, Tok};

use crate::enum_attrs::cases_of;

#[derive(Clone, Copy)]
pub(super) struct Keyword {
    attribute: &'static str,
    default: &'static str,
    /// The dialect attribute that wraps the number, if it is no plain `i64`.
    wrapper: Option<fn() -> DefName>,
}

pub(super) const LINKAGE: Keyword =
    Keyword { attribute: "linkage", default: "external", wrapper: Some(|| def_name!("llvm.linkage")) };
pub(super) const CONVENTION: Keyword =
    Keyword { attribute: "CConv", default: "ccc", wrapper: Some(|| def_name!("llvm.cconv")) };
pub(super) const TAIL_CALL: Keyword =
    Keyword { attribute: "TailCallKind", default: "none", wrapper: Some(|| def_name!("llvm.tailcallkind")) };
pub(super) const VISIBILITY: Keyword = Keyword::plain("visibility_");
pub(super) const UNNAMED_ADDR: Keyword = Keyword::plain("unnamed_addr");
pub(super) const PREDICATE: Keyword = Keyword::plain("predicate");

impl Keyword {
    const fn plain(attribute: &'static str) -> Self {
        Self { attribute, default: "", wrapper: None }
    }

    /// The same enum under another attribute's name.
    pub const fn named(self, attribute: &'static str) -> Self {
        Self { attribute, ..self }
    }

    fn cases<'a>(self, cx: &'a Context, op: &'a OpSpec) -> Option<&'a EnumSpec> {
        if let Some(wrapper) = self.wrapper {
            return cases_of(cx, wrapper());
        }
        let AttrKind::Enum(cases) = &op.attributes.iter().find(|spec| spec.name == self.attribute)?.constraint.kind
        else {
            return None;
        };
        Some(cases)
    }

    pub fn attr(self, cx: &Context, op: &OpSpec, word: &str) -> Option<Attr> {
        let number = cx.integer_attr(self.cases(cx, op)?.value_of(word)?, Type::I64);
        Some(self.wrapper.map_or(number, |wrapper| cx.dialect_attr(wrapper(), &[Some(number)])))
    }

    /// The attribute for the next word, which is consumed, or else the default.
    pub fn parse_value(self, p: &mut Parser<'_>, op: &OpSpec) -> Option<Attr> {
        let written = if p.at(Tok::Word) { self.attr(p.cx, op, p.spelling()) } else { None };
        written.filter(|_| p.eat(Tok::Word)).or_else(|| self.attr(p.cx, op, self.default))
    }

    pub fn parse<'a>(self, p: &mut Parser<'a>, op: &mut OpState<'a>) {
        if let Some(value) = self.parse_value(p, &op.info.spec) {
            p.add_attr(op, self.attribute, value);
        }
    }

    pub fn of(self, op: Op<'_>) -> Option<&str> {
        let Some(value) = op.attr(self.attribute) else { return Some(self.default) };
        self.cases(op.cx(), op.spec()?)?.keyword_of(value.as_enum(op.cx())?.cast_unsigned())
    }

    /// A blank and the word, unless that is the default.
    pub fn print(self, out: &mut Printer<'_>, op: Op<'_>) -> Checked {
        let word = self.of(op)?;
        if word != self.default {
            out.write(format_args!(" {word}"));
        }
        Some(())
    }
}
