//! Lists such as `[%offset, 4]`, whose numbers go in a dense array and whose values are operands.

use ir::{Checked, DYNAMIC, Type, Values};
use syntax::{Brackets, Directive, Filled, Parsed, Parser, Printer, Slot, Slots, Tok, Use};

/// `custom<DynamicIndexList>`, which every dialect can use.
pub(crate) fn register(hooks: &mut crate::Hooks) {
    use Slot::{Attr, Operand, Text, Type};
    let forms: [&[Slot]; 8] = [
        &[Operand, Attr],
        &[Operand, Attr, Type],
        &[Operand, Attr, Text, Text],
        &[Operand, Attr, Type, Text],
        &[Operand, Attr, Attr],
        &[Operand, Attr, Attr, Type],
        &[Operand, Attr, Attr, Text, Text],
        &[Operand, Attr, Attr, Type, Text],
    ];
    for slots in forms {
        hooks.syntax.shared_directive(Directive::new("DynamicIndexList", slots, parse).printed_by(print));
    }
}

#[derive(Default)]
pub(crate) struct IndexList {
    /// [`DYNAMIC`] where a value is written.
    pub entries: Vec<i64>,
    pub values: Vec<Use>,
    pub types: Vec<Type>,
    /// The positions of the entries that are in brackets of their own.
    pub scalable: Vec<usize>,
}

impl IndexList {
    pub fn parse(p: &mut Parser<'_>, brackets: Brackets) -> Parsed<Self> {
        Self::parse_with(p, brackets, false)
    }

    /// With `has_types`, each value is followed by `: type`.
    fn parse_with(p: &mut Parser<'_>, brackets: Brackets, has_types: bool) -> Parsed<Self> {
        let mut list = Self::default();
        p.list_in(brackets, " in dynamic index list", |p| {
            let is_scalable = p.eat(Tok::LSquare);
            list.scalable.extend(is_scalable.then_some(list.entries.len()));
            let value = p.optional_operand()?;
            list.entries.push(if value.is_some() { DYNAMIC } else { p.integer()? });
            list.values.extend(value);
            if value.is_some() && has_types {
                list.types.push(p.colon_type()?);
            }
            if !is_scalable || p.eat(Tok::RSquare) { Ok(()) } else { p.fail("expected SSA value or integer") }
        })?;
        Ok(list)
    }

    pub fn attr(&self, cx: &ir::Context) -> ir::Attr {
        cx.dense_array_attr(Type::I64, self.entries.iter().copied())
    }

    /// Without the brackets.
    pub fn print(p: &mut Printer<'_>, entries: &[i64], values: Values<'_>) -> Checked {
        print_entries(p, entries, values, &[], false)
    }
}

/// `None` unless there is a value for each dynamic entry.
fn print_entries(
    p: &mut Printer<'_>,
    entries: &[i64],
    mut values: Values<'_>,
    scalable: &[i64],
    has_types: bool,
) -> Checked {
    p.try_list(entries.iter().enumerate(), |p, (position, &entry)| {
        let is_scalable = scalable.get(position).is_some_and(|flag| *flag != 0);
        p.text(if is_scalable { "[" } else { "" });
        match entry {
            DYNAMIC if has_types => p.typed_values([values.next()?]),
            DYNAMIC => p.value(values.next()?),
            _ => p.write(entry),
        }
        p.text(if is_scalable { "]" } else { "" });
        Some(())
    })?;
    values.is_empty().then_some(())
}

/// The brackets that the last argument names in C++, if it does.
fn delimiter(last_text: Option<&str>) -> (Brackets, &'static str, &'static str) {
    match last_text.and_then(|text| text.rsplit("::").next()) {
        Some("Paren") => (Brackets::Paren, "(", ")"),
        Some("LessGreater") => (Brackets::Angle, "<", ">"),
        Some("Braces") => (Brackets::Brace, "{", "}"),
        _ => (Brackets::Square, "[", "]"),
    }
}

fn parse<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let (last, types) = (slots.count() - 1, (2..slots.count()).find(|&at| slots.kind(at) == Some(Slot::Type)));
    let (brackets, ..) = delimiter((slots.kind(last) == Some(Slot::Text)).then(|| slots.text(last)));
    let list = IndexList::parse_with(p, brackets, types.is_some())?;
    if slots.kind(2) == Some(Slot::Attr) {
        let flags = (0..list.entries.len()).map(|position| list.scalable.binary_search(&position).is_ok().into());
        slots.set_attr(2, p.cx.dense_array_attr(Type::I1, flags));
    }
    slots.set_attr(1, list.attr(p.cx));
    slots.operands(0).extend(list.values);
    if let Some(at) = types {
        slots.types(at).extend(list.types);
    }
    Ok(())
}

fn print<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let (cx, last) = (filled.op.cx(), filled.count() - 1);
    let (_, open, close) = delimiter((filled.kind(last) == Some(Slot::Text)).then(|| filled.text(last)));
    let scalable = if filled.kind(2) == Some(Slot::Attr) { filled.attr(2)?.as_dense_array(cx)? } else { &[] };
    let has_types = (2..=last).any(|at| filled.kind(at) == Some(Slot::Type));
    p.text(open);
    print_entries(p, filled.attr(1)?.as_dense_array(cx)?, filled.values(0), scalable, has_types)?;
    p.text(close);
    Some(())
}
