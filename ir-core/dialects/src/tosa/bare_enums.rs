//! Ops whose attribute dictionary takes a bare keyword for an enum: `%a, %b {nan_mode = IGNORE} : (types) -> types`.

use ir::spec::{AttrKind, EnumSpec, OpSpec};
use ir::{Attr, Checked, Context, DefName, Diagnostic, Op, Rule, Severity};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, Tok};

use crate::enum_attrs::{cases_of, enum_value};
use crate::form_parts::add_form;

pub(super) fn register(hooks: &mut Hooks) {
    let ops = ops![
        apply_scale argmax cast_from_block_scaled cast_to_block_scaled clamp matmul_t_block_scaled max_pool2d maximum
        minimum reduce_max reduce_min rescale resize
    ];
    add_form(hooks, ops, parse, print);
}

/// The dialect attribute that holds the op's attribute `name`, if that is an enum.
fn enum_of<'a>(cx: &'a Context, spec: &OpSpec, name: &str) -> Option<(DefName, &'a EnumSpec)> {
    let AttrKind::Def(def) = &spec.attributes[spec.attribute_index(name)?].constraint.kind else { return None };
    let def = DefName::new(def);
    Some((def, cases_of(cx, def)?))
}

fn parse<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let mut uses = smallvec::SmallVec::<[_; 4]>::new();
    p.list(Brackets::None, |p| p.operand().map(|spelled| uses.push(spelled)))?;
    p.list(Brackets::OptionalBrace, |p| {
        let name = p.keyword()?;
        p.expect(Tok::Equal)?;
        let value = parse_value(p, &op.info.spec, name)?;
        value.into_iter().for_each(|value| p.add_attr(op, name, value));
        Ok(())
    })?;
    p.expect(Tok::Colon)?;
    let (inputs, results) = p.signature()?;
    op.add_results(&results);
    p.add_typed_operands(op, &uses, &inputs, p.range())
}

/// `None` for an attribute that MLIR drops: in this form, any other than an enum where an enum belongs.
fn parse_value(p: &mut Parser<'_>, spec: &OpSpec, name: &str) -> Parsed<Option<Attr>> {
    let (cx, start) = (p.cx, p.range());
    let Some((def, cases)) = enum_of(cx, spec, name) else { return p.attr().map(Some) };
    if let Some(keyword) = p.optional_keyword() {
        let noun = if name == "mode" { "resize mode" } else { name };
        return match cases.value_of(keyword) {
            Some(value) => Ok(Some(enum_value(cx, def, value))),
            None => p.fail(format_args!("invalid {noun} value: {keyword}")),
        };
    }
    let value = p.attr()?;
    if value.is(cx, def) || !value.is_exact() {
        return Ok(Some(value));
    }
    // The other enums are required, so their loss is an error.
    if name == "nan_mode" {
        let (place, message) = (p.range_from(start), format!("MLIR ignores this '{name}', as it is not a keyword"));
        let warning = Diagnostic { severity: Severity::Warning, ..Diagnostic::new(Rule::Constraint, place, message) };
        p.warn(match value.as_str(cx).filter(|text| cases.value_of(text).is_some()) {
            Some(keyword) => warning.with_fix(format!("Write `{keyword}`"), place, keyword),
            None => warning,
        });
    }
    Ok(None)
}

fn print<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (cx, spec) = (op.cx(), op.spec()?);
    let mut entries: Vec<(&str, Attr)> = op.attrs().map(|(name, attr)| (name.text(cx), attr)).collect();
    entries.sort_unstable();
    out.text(" ");
    out.values(op.operands());
    if !entries.is_empty() {
        out.text(" {");
        out.try_list(entries, |out, (name, attr)| {
            // The parser takes no quoted name.
            (syntax::show_keyword_or_string(name.as_bytes()).to_string() == name).then_some(())?;
            out.write(format_args!("{name} = "));
            match enum_of(cx, spec, name).and_then(|(_, cases)| cases.keyword_of(attr.as_enum(cx)?.cast_unsigned())) {
                Some(keyword) => out.text(keyword),
                None => out.attr(attr),
            }
            Some(())
        })?;
        out.text("}");
    }
    out.text(" : ");
    out.functional_type(op.operands().types(), op.results().types());
    Some(())
}
