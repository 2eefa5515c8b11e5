//! How a format reads and writes an attribute or a property, which depends on its kind.

use ir::spec::{AttrKind, AttrSpec, Class, EnumSpec, ParamKind};
use ir::{Attr, Checked, OpInfo, Type};

use super::AttrVariable;
use crate::{Brackets, Parsed, Parser, Printer, Tok, defs, lexer};

impl AttrVariable {
    pub(super) fn parse<'a>(self, p: &mut Parser<'a>, info: &'a OpInfo) -> Parsed<Option<Attr>> {
        let spec = &info.spec.attributes[self.index];
        let ty = spec.constraint.value_type.as_ref().map(|builder| p.built_type(builder));
        let start = p.range();
        let attr = match (&spec.constraint.kind, self.stripped) {
            (AttrKind::Enum(cases), _) => return self.parse_enum(p, spec, cases, ty.unwrap_or(Type::I64)),
            (AttrKind::Property(kind), _) => return self.parse_property(p, spec, kind, ty),
            (AttrKind::SymbolName, _) if self.may_be_absent => return Ok(p.optional_symbol_name()),
            (AttrKind::SymbolName, _) => return p.symbol_name().map(Some),
            (AttrKind::DenseArray(element), _) if self.reads_dense_array(p) => {
                let element = p.built_type(element);
                return p.dense_array_body(element).map(Some);
            }
            (AttrKind::Class(Class::Builtin(class)), _) if self.may_be_absent && !may_start(class, p.peek()) => None,
            _ if self.may_be_absent => p.optional_attr(ty)?,
            (_, Some(def)) if !self.is_qualified => return p.stripped_attr(def, ty).map(Some),
            (AttrKind::Class(Class::Native(_)), _) if info.spec.origin.is_some() => {
                Some(p.in_full_or_give_up(Tok::Hash, |p| p.attr_of_type(ty))?)
            }
            _ => Some(p.attr_of_type(ty)?),
        };
        if attr.is_some_and(|attr| !self.may_be_absent && !spec.stores(p.cx, attr)) {
            return p.fail_at(p.range_from(start), "invalid kind of attribute specified");
        }
        Ok(attr)
    }

    fn reads_dense_array(self, p: &Parser<'_>) -> bool {
        !self.is_qualified && if self.may_be_absent { p.at(Tok::LSquare) } else { !p.at(Tok::Hash) }
    }

    fn parse_enum(self, p: &mut Parser<'_>, spec: &AttrSpec, cases: &EnumSpec, ty: Type) -> Parsed<Option<Attr>> {
        let (name, start) = (&spec.name, p.range());
        let value = if let Some(value) = cases.value_of(p.spelling()).filter(|_| p.at(Tok::Word)) {
            p.bump();
            value
        } else if let Some(text) = p.optional_string() {
            let text = String::from_utf8_lossy(&text);
            match quoted_enum_value(cases, &text) {
                Some(value) => value,
                None if text.is_empty() => return Ok(None),
                None => return p.fail_at(start, format_args!("invalid {name} attribute specification: \"{text}\"")),
            }
        } else if self.may_be_absent {
            return Ok(None);
        } else {
            let keywords: Vec<&str> = cases.cases.iter().map(|case| &*case.keyword).collect();
            let message = "expected string or keyword containing one of the following enum values for attribute";
            return p.fail(format_args!("{message} '{name}' [{}]", keywords.join(", ")));
        };
        Ok(Some(p.enum_integer(value, ty)))
    }

    fn parse_property<'a>(
        self,
        p: &mut Parser<'a>,
        spec: &'a AttrSpec,
        kind: &'a ParamKind,
        ty: Option<Type>,
    ) -> Parsed<Option<Attr>> {
        let is_ahead = match (&spec.mnemonic, kind) {
            (Some(mnemonic), _) => p.at_keyword(mnemonic),
            (None, ParamKind::Enum(_)) => p.at(Tok::Word) || p.at(Tok::String),
            (None, ParamKind::Bool) => p.at_keyword("true") || p.at_keyword("false") || p.at(Tok::Integer),
            (None, ParamKind::Int { .. }) => p.at(Tok::Integer) || p.at(Tok::Minus),
            (None, ParamKind::String) => p.at(Tok::String),
            (None, ParamKind::Array(_)) => p.at(Tok::LSquare),
            (None, _) => return p.give_up(),
        };
        if !is_ahead && (self.may_be_absent || spec.optional) {
            return Ok(None);
        }
        let Some(mnemonic) = &spec.mnemonic else { return property_value(p, kind, ty).map(Some) };
        p.expect_keyword(mnemonic)?;
        p.expect(Tok::Less)?;
        let value = property_value(p, kind, ty)?;
        p.expect(Tok::Greater).map(|()| Some(value))
    }

    pub(super) fn print(self, out: &mut Printer<'_>, spec: &AttrSpec, attr: Attr) -> Checked {
        let (cx, syntax) = (out.cx, out.syntax);
        spec.stores(cx, attr).then_some(())?;
        match &spec.constraint.kind {
            AttrKind::Enum(cases) => {
                let value = enum_bits(cases, attr.as_int(cx)?);
                match cases.keyword_of(value) {
                    Some(keyword) if lexer::is_keyword(keyword) && (!cases.is_bit_enum || value.is_power_of_two()) => {
                        out.text(keyword);
                    }
                    Some(keyword) => out.attr(cx.string_attr(keyword)),
                    None if !cases.is_bit_enum => return None,
                    None => out.attr(cx.string_attr(defs::show_enum(cases, value).to_string().trim_matches('"'))),
                }
            }
            AttrKind::Property(kind) => match &spec.mnemonic {
                Some(mnemonic) => {
                    out.write(format_args!("{mnemonic}<"));
                    print_property(out, kind, attr)?;
                    out.text(">");
                }
                None => print_property(out, kind, attr)?,
            },
            AttrKind::SymbolName => out.symbol_name(attr),
            AttrKind::DenseArray(_) if !self.is_qualified => out.bracketed_dense_array(attr)?,
            _ if spec.constraint.value_type.is_some() => out.attr_without_type(attr),
            AttrKind::Def(_) if !self.is_qualified && !self.may_be_absent => {
                out.write(defs::show_stripped_attr(syntax, cx, attr));
            }
            _ => out.attr(attr),
        }
        Some(())
    }
}

impl Parser<'_> {
    /// The integer attribute that stores a case of an enum.
    pub fn enum_integer(&mut self, value: u64, ty: Type) -> Attr {
        let cx = self.cx;
        *self.scratch.formats.integers.entry((value, ty)).or_insert_with(|| {
            let spare_bits = 64u32.saturating_sub(ty.integer_width(cx).unwrap_or(64).max(2));
            cx.integer_attr((value << spare_bits).cast_signed() >> spare_bits, ty)
        })
    }
}

/// Where these classes are optional, only their own first token counts.
fn may_start(class: &str, token: Tok) -> bool {
    match class {
        "ArrayAttr" => token == Tok::LSquare,
        "StringAttr" => token == Tok::String,
        "SymbolRefAttr" | "FlatSymbolRefAttr" => token == Tok::Symbol,
        _ => true,
    }
}

fn quoted_enum_value(cases: &EnumSpec, text: &str) -> Option<u64> {
    if !cases.is_bit_enum {
        return cases.value_of(text);
    }
    text.split(cases.separator.trim()).try_fold(0, |union, part| Some(union | cases.value_of(part.trim())?))
}

fn enum_bits(cases: &EnumSpec, stored: i64) -> u64 {
    stored.cast_unsigned() & u64::MAX.checked_shr(64u32.saturating_sub(cases.width)).unwrap_or(u64::MAX)
}

fn property_value<'a>(p: &mut Parser<'a>, kind: &'a ParamKind, ty: Option<Type>) -> Parsed<Attr> {
    let cx = p.cx;
    match kind {
        ParamKind::Enum(cases) => {
            let value = p.enum_value(cases)?;
            Ok(p.enum_integer(value, ty.unwrap_or(Type::I64)))
        }
        ParamKind::Int { width, .. } => {
            let value = p.param(kind)?.as_int(cx).unwrap_or_default();
            Ok(p.enum_integer(value.cast_unsigned(), cx.integer_type(*width)))
        }
        ParamKind::Array(element) => {
            let items = p.collect(Brackets::Square, |p| property_value(p, element, None))?;
            Ok(match **element {
                ParamKind::Int { width, .. } => {
                    cx.dense_array_attr(cx.integer_type(width), items.iter().filter_map(|item| item.as_int(cx)))
                }
                _ => cx.array_attr(items),
            })
        }
        _ => p.param(kind),
    }
}

fn print_property(out: &mut Printer<'_>, kind: &ParamKind, attr: Attr) -> Checked {
    let (cx, syntax) = (out.cx, out.syntax);
    match (kind, attr.as_array(cx)) {
        (ParamKind::Enum(cases), _) => out.write(defs::show_enum(cases, enum_bits(cases, attr.as_enum(cx)?))),
        (ParamKind::Array(_), None) => out.bracketed_dense_array(attr)?,
        (ParamKind::Array(element), Some(items)) => {
            out.text("[");
            out.try_list(items, |out, item| print_property(out, element, *item))?;
            out.text("]");
        }
        _ => out.write(defs::show_param(syntax, cx, kind, attr)),
    }
    Some(())
}
