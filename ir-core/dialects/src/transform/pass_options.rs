//! The options of `transform.apply_registered_pass`: a dictionary in which markers stand for operands.

use ir::{Attr, Checked, Context, Op, Type, Values, def_name, ensure};
use syntax::{Brackets, Directive, Filled, Parsed, Parser, Printer, Slot, Slots, Tok, Use};

use crate::params::int_at;

pub(super) fn register(hooks: &mut crate::Hooks) {
    let directive = Directive::new("ApplyRegisteredPassOptions", &[Slot::Attr, Slot::Operand], parse);
    hooks.syntax.directive("transform", directive.printed_by(print));
    hooks.verify.op("transform.apply_registered_pass", verify).complete("transform.apply_registered_pass");
}

/// Which of the dynamic options a marker stands for.
fn marked_operand(cx: &Context, value: Attr) -> Option<i64> {
    int_at(cx, value.params_of(cx, def_name!("transform.param_operand"))?, 0)
}

fn parse<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let mut entries = Vec::new();
    p.list_in(Brackets::Brace, " in options dictionary", |p| {
        let Some(key) = p.optional_keyword_or_string().filter(|key| !key.is_empty()) else {
            return p.fail("expected key to either be an identifier or a string");
        };
        p.expect(Tok::Equal)?;
        entries.push((p.cx.name(&String::from_utf8_lossy(&key)), parse_value(p, slots.operands(1))?));
        Ok(())
    })?;
    entries.sort_unstable();
    if entries.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return p.fail("duplicate keys found in options dictionary");
    }
    slots.set_attr(0, p.cx.dictionary_attr(entries));
    Ok(())
}

fn parse_value(p: &mut Parser<'_>, operands: &mut Vec<Use>) -> Parsed<Attr> {
    let cx = p.cx;
    if p.eat(Tok::LSquare) {
        let items = p.nested(|p| p.collect(Brackets::None, |p| parse_value(p, operands)))?;
        p.expect(Tok::RSquare)?;
        return Ok(cx.array_attr(items));
    }
    match p.optional_attr(None)? {
        Some(value) if marked_operand(cx, value).is_some() => p.fail(
            "the param_operand attribute is a marker reserved for indicating a value will be passed via params and is \
             only used in the generic print format",
        ),
        Some(value) => Ok(value),
        None => {
            let index = cx.integer_attr(operands.len() as u64, Type::I64);
            operands.push(p.operand()?);
            Ok(cx.dialect_attr(def_name!("transform.param_operand"), &[Some(index)]))
        }
    }
}

fn print<'a>(p: &mut Printer<'a>, filled: Filled<'_, 'a>) -> Checked {
    let (cx, operands) = (filled.op.cx(), filled.values(1));
    p.text("{");
    p.try_list(filled.attr(0)?.as_dictionary(cx)?, |p, &(key, value)| {
        p.attr(cx.string_attr(key.text(cx)));
        p.text(" = ");
        print_value(p, cx, value, operands)
    })?;
    p.text("}");
    Some(())
}

fn print_value(p: &mut Printer<'_>, cx: &Context, value: Attr, operands: Values<'_>) -> Checked {
    if let Some(index) = marked_operand(cx, value) {
        p.value(operands.get(usize::try_from(index).ok()?)?);
    } else if let Some(items) = value.as_array(cx) {
        // The custom form has no empty list, and no list in a list is worth the recursion.
        items.first().filter(|_| items.iter().all(|item| item.as_array(cx).is_none()))?;
        p.text("[");
        p.try_list(items, |p, &item| print_value(p, cx, item, operands))?;
        p.text("]");
    } else {
        p.attr(value);
    }
    Some(())
}

fn verify(op: Op<'_>) -> Checked {
    let (cx, count) = (op.cx(), op.operand_group("dynamic_options").len());
    let entries = op.attr("options").and_then(|options| options.as_dictionary(cx)).unwrap_or_default();
    let mut pending: Vec<Attr> = entries.iter().rev().map(|&(_, value)| value).collect();
    let (mut is_used, mut lists) = (vec![false; count], rustc_hash::FxHashSet::default());
    while let Some(value) = pending.pop() {
        if let Some(items) = value.as_array(cx) {
            // Aliases can repeat a list any number of times, and the second time shows all that more would.
            if lists.insert((value, false)) || lists.insert((value, true)) {
                pending.extend(items.iter().rev());
            }
        } else if let Some(index) = marked_operand(cx, value) {
            let Some(is_used) = usize::try_from(index).ok().and_then(|index| is_used.get_mut(index)) else {
                let fault = format!("is out of bounds for the number of dynamic options: {count}");
                return op.op_error(format_args!("dynamic option index {index} {fault}")).emit();
            };
            ensure!(op, !std::mem::replace(is_used, true), "dynamic option index {index} is already used in options");
        }
    }
    ensure!(
        op,
        !is_used.contains(&false),
        "a param operand does not have a corresponding param_operand attr in the options dict"
    );
    Some(())
}
