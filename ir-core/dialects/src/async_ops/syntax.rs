//! The hand-written syntax of `async`.

use ir::{Checked, Op, Type, def_name};
use syntax::{Brackets, Directive, Hooks, OpState, Parsed, Parser, Printer, Slot, Slots};

use super::{payload, token};
use crate::def_syntax::{in_angles, print_params};
use crate::form_parts::add_form;
use crate::function_syntax;
use crate::params::type_holding;
use crate::region_syntax::print_region;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_type("async.value", |p| {
        in_angles(p, Parser::ty).map(|held| type_holding(p.cx, def_name!("async.value"), held))
    });
    hooks.print_type("async.value", print_params);
    add_form(hooks, "async.func", function_syntax::parse_function, function_syntax::print_function);
    add_form(hooks, "async.execute", parse_execute, print_execute);
    let awaited = Directive::new("AwaitResultType", &[Slot::Type, Slot::Type], awaited_type);
    hooks.directive("async", awaited.printed_by(|out, filled| filled.values(0).get(0).map(|it| out.ty(it.ty()))));
}

fn awaited_type<'a>(p: &mut Parser<'a>, slots: &mut Slots<'_, 'a>) -> Parsed {
    let ty = p.ty()?;
    let unknown = (ty == Type::UNKNOWN && slots.op.named_results > 0).then_some(ty);
    slots.types(0).push(ty);
    slots.types(1).extend(payload(p.cx, ty).or(unknown));
    Ok(())
}

/// `[%token] (%value as %payload: !async.value<f32>) -> !async.value<f32> attributes {...} {...}`.
fn parse_execute<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let awaited = p.operands(Brackets::OptionalSquare)?;
    op.add_operands(&awaited, token(p.cx));
    let arguments = p.collect(Brackets::OptionalParen, |p| {
        let value = p.operand()?;
        p.expect_keyword("as")?;
        let (argument, ty) = (p.untyped_argument()?, p.colon_type()?);
        op.add_operand(value, ty);
        Ok(syntax::Argument { ty: payload(p.cx, ty).unwrap_or(Type::UNKNOWN), ..argument })
    })?;
    p.set_operand_segments(op, [awaited.len(), arguments.len()]);
    op.add_result(token(p.cx));
    op.add_results(&p.optional_arrow_types()?);
    p.optional_attr_dict_with_keyword(op)?;
    p.add_region(op, &arguments).map(drop)
}

fn print_execute<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let (awaited, values) = (op.operand_group("dependencies"), op.operand_group("bodyOperands"));
    if !awaited.is_empty() {
        out.text(" [");
        out.values(awaited);
        out.text("]");
    }
    if !values.is_empty() {
        out.text(" (");
        out.list(values.zip(op.body()?.arguments()), |out, (value, argument)| {
            out.value(value);
            out.text(" as ");
            out.value(argument);
            out.text(": ");
            out.ty(value.ty());
        });
        out.text(")");
    }
    out.optional_arrow_types(op.result_group("bodyResults").types());
    out.attr_dict_with_keyword(op, &["operandSegmentSizes"]);
    // The parser adds no terminator, so it is always shown.
    print_region(out, op, 0, None)
}
