//! What a `dense`, `sparse` or `dense_resource` constant holds, in a few words.

use ir::{Attr, AttrKind, Context, DenseData, Signedness, TextRange, Type};
use syntax::Tok;

use super::code::{Code, shortened};

const KEYWORDS: [&str; 3] = ["dense", "sparse", "dense_resource"];

/// The constant that the cursor is in: where its keyword is, its type, and paragraphs about it.
pub(super) fn summary_at(code: Code<'_>, offset: u32) -> Option<(TextRange, String, Vec<String>)> {
    let (cx, op) = (code.cx, code.ir.op_at(offset)?);
    let text = code.own_text(op, code.op_range(op).end);
    let is_keyword = |&index: &usize| {
        KEYWORDS.contains(&text.text(text.tokens[index].range))
            && text.tokens.get(index + 1).is_some_and(|next| next.kind == Tok::Less)
    };
    let starts: Vec<usize> = (0..text.tokens.len()).filter(is_keyword).collect();
    let &first = starts.iter().rfind(|&&index| text.tokens[index].range.start <= offset)?;
    let (keyword, end) = (text.tokens[first].range, text.end_of_term(first));
    let last = text.tokens.get(end - 1).map_or(code.op_range(op), |token| token.range);
    let attrs = code.ir[op].attrs().iter().map(|(_, attr)| *attr);
    let constants: Vec<Attr> = attrs.filter(|&attr| describe(cx, attr).is_some()).collect();
    let range = TextRange::new(keyword.start, last.end);
    let (ty, prose) = match constants[..] {
        _ if offset > range.end => return None,
        [only] if starts.len() == 1 => describe(cx, only)?,
        // The IR has no places for attributes, so one of several is read again.
        _ => {
            let typed = TextRange::new(keyword.start, text.tokens.get(text.end_of_term(end + 1) - 1)?.range.end);
            let cx = code.toolkit.new_context();
            describe(&cx, syntax::parse_fragment(&cx, &code.toolkit.syntax, text.text(typed), |p| p.attr()).ok()?)?
        }
    };
    Some((range, format!("{}<…> : {ty}", text.text(keyword)), prose))
}

/// The constant's type, and paragraphs about it.
pub(super) fn describe(cx: &Context, attr: Attr) -> Option<(String, Vec<String>)> {
    let (ty, contents) = match attr.kind(cx) {
        AttrKind::DenseElements { ty, data: DenseData::Bytes(bytes) } => (*ty, statistics(cx, ty.element(cx)?, bytes)),
        AttrKind::DenseElements { ty, .. } => (*ty, None),
        AttrKind::SparseElements { ty, values, .. } => {
            (*ty, values.ty(cx)?.element_count(cx).map(|count| format!("{count} of them are stored.")))
        }
        AttrKind::DenseResource { ty, key } => {
            (*ty, Some(format!("Their values are in the resource {}.", shortened(key, 100))))
        }
        _ => return None,
    };
    let (count, element) = (ty.element_count(cx)?, ty.element(cx)?);
    let parts = element.complex_element(cx).map_or((element, 1), |part| (part, 2));
    let size =
        bytes_of(cx, parts.0).map(|bytes| format!(", {} in all", size_text(count as f64 * f64::from(bytes * parts.1))));
    let plural = if count == 1 { "" } else { "s" };
    let first = format!("{count} element{plural} of {}{}.", shortened(element.show(cx), 100), size.unwrap_or_default());
    Some((shortened(ty.show(cx), 1000), [first].into_iter().chain(contents).collect()))
}

fn bytes_of(cx: &Context, number: Type) -> Option<u32> {
    if number == Type::INDEX { Some(8) } else { Some(number.bit_width(cx)?.div_ceil(8)) }
}

fn size_text(bytes: f64) -> String {
    let units = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
    let unit = units.into_iter().find(|&(_, size)| bytes >= f64::from(size));
    unit.map_or(format!("{bytes} B"), |(name, size)| format!("{:.1} {name}", bytes / f64::from(size)))
}

fn statistics(cx: &Context, element: Type, bytes: &[u8]) -> Option<String> {
    let size = bytes_of(cx, element).filter(|size| (1..=8).contains(size))? as usize;
    let (width, float) = (element.bit_width(cx).unwrap_or(64), element.float_kind(cx));
    let is_signed = width > 1 && element.signedness(cx) != Some(Signedness::Unsigned);
    let integer = |bits: u128| {
        if is_signed { (bits << (128 - width)).cast_signed() >> (128 - width) } else { bits.cast_signed() }
    };
    let value = |bits: u128| float.map_or_else(|| integer(bits) as f64, |kind| kind.to_f64(bits));
    let show = |bits: u128| float.map_or_else(|| integer(bits).to_string(), |kind| syntax::float_text(kind, bits));
    let all =
        bytes.chunks_exact(size).map(|bytes| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)));
    let numbers: Vec<(f64, u128)> = all.map(|bits| (value(bits), bits)).collect();
    if numbers.iter().all(|(_, bits)| *bits == numbers[0].1) {
        return Some(format!("All are {}.", show(numbers.first()?.1)));
    }
    let ordered = || numbers.iter().filter(|(value, _)| !value.is_nan());
    let order = |a: &&(f64, u128), b: &&(f64, u128)| a.0.total_cmp(&b.0).then(integer(a.1).cmp(&integer(b.1)));
    let (least, most) = (show(ordered().min_by(order)?.1), show(ordered().max_by(order)?.1));
    let (zeros, nans) = (ordered().filter(|(value, _)| *value == 0.0).count(), numbers.len() - ordered().count());
    let nans = if nans > 0 { format!(", NaNs: {nans}") } else { String::new() };
    Some(format!("Minimum: {least}, maximum: {most}, zeros: {zeros}{nans}."))
}
