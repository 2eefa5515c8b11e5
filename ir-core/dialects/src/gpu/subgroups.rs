//! The ops in which the lanes of a subgroup or a workgroup cooperate.

use ir::{Checked, Op, Type, ensure, ensure_plain, op_name};
use syntax::{OpState, Parsed, Parser, Printer, RegionStyle, Tok};

use crate::Hooks;
use crate::enum_attrs::keyword;
use crate::form_parts::{add_form, in_parens, parenthesized, parse_operand_group, print_operand_group};
use crate::region_syntax::{parse_region, print_result_list};

pub(super) fn register(hooks: &mut Hooks) {
    add_form(&mut hooks.syntax, "gpu.warp_execute_on_lane_0", parse_single_lane, print_single_lane);
    hooks.verify.regions("gpu.all_reduce", all_reduce).complete("gpu.all_reduce");
    hooks.verify.whole_ops(&[
        ("gpu.subgroup_reduce", subgroup_reduce),
        ("gpu.subgroup_broadcast", broadcast),
        ("gpu.rotate", rotate),
        ("gpu.warp_execute_on_lane_0", single_lane),
    ]);
}

/// `(%lane)[32] args(%a : type) -> (type) {...}`.
fn parse_single_lane<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    op.add_operand(in_parens(p, Parser::operand)?, Type::INDEX);
    p.expect(Tok::LSquare)?;
    let size = p.integer()?;
    p.add_attr(op, "warp_size", p.cx.integer_attr(size, Type::I64));
    p.expect(Tok::RSquare)?;
    if p.eat_keyword("args") {
        parse_operand_group(p, op)?;
    }
    op.add_results(&p.optional_arrow_types()?);
    parse_region(p, op, &[], op_name!("gpu.yield"))?;
    p.optional_attr_dict(op)
}

fn print_single_lane<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    parenthesized(out, "", op.operand("laneid"));
    out.write(format_args!("[{}]", op.int_attr("warp_size")?));
    print_operand_group(out, " args", op.operand_group("args"));
    print_result_list(out, op.results());
    out.text(" ");
    out.region(op.region_at(0)?, RegionStyle::eliding(op_name!("gpu.yield")));
    out.attr_dict(op, &["warp_size"]);
    Some(())
}

fn single_lane(op: Op<'_>) -> Checked {
    let (entry, passed) = (op.body()?, op.operand_group("args"));
    ensure!(op, passed.len() == entry.arguments().len(), "expected same number op arguments and block arguments.");
    let yielded = entry.last().filter(|last| last.is(op_name!("gpu.yield")))?.operands();
    ensure!(op, yielded.len() == op.results().len(), "expected same number of yield operands and return values.");
    let mut pairs = entry.argument_types().zip(passed.types()).chain(yielded.types().zip(op.results().types()));
    pairs.try_for_each(|(whole, share)| if whole == share { Some(()) } else { check_distribution(op, whole, share) })
}

/// That `share` is what each lane of the warp has of `whole`.
fn check_distribution(op: Op<'_>, whole: Type, share: Type) -> Checked {
    let (cx, lanes) = (op.cx(), op.int_attr("warp_size")?);
    ensure!(op, whole.is_vector(cx) && share.is_vector(cx), "expected vector type for distributed operands.");
    let are_alike = whole.rank(cx) == share.rank(cx) && whole.element(cx) == share.element(cx);
    ensure!(op, are_alike, "expected distributed vectors to have same rank and element type.");
    let mut shares = 1_i64;
    for (index, (&all, &part)) in whole.shape(cx)?.iter().zip(share.shape(cx)?).enumerate() {
        ensure!(
            op,
            all.checked_rem(part)? == 0,
            "expected expanded vector dimension #{index} ({all}) to be a multipler of the distributed vector dimension \
             ({part})"
        );
        shares = shares.saturating_mul(all / part);
    }
    let (whole, share) = (whole.quoted(cx), share.quoted(cx));
    ensure!(
        op,
        shares == lanes,
        "incompatible distribution dimensions from {whole} to {share} with warp size = {lanes}"
    );
    Some(())
}

fn check_reduction_kind(op: Op<'_>, ty: Type) -> Checked {
    let (cx, kind) = (op.cx(), keyword(op, "op")?);
    let fits = match kind {
        "add" | "mul" => true,
        "minnumf" | "maxnumf" | "minimumf" | "maximumf" => ty.element_or_self(cx).is_float(cx),
        _ => ty.element_or_self(cx).is_integer(cx),
    };
    ensure_plain!(op, fits, "`{kind}` reduction operation is not compatible with type {}", ty.quoted(cx));
    Some(())
}

fn all_reduce(op: Op<'_>) -> Checked {
    let ty = op.result_at(0)?.ty();
    ensure_plain!(op, op.body().is_some() != op.has_attr("op"), "expected either an op attribute or a non-empty body");
    let Some(entry) = op.body() else { return check_reduction_kind(op, ty) };
    ensure_plain!(op, entry.arguments().len() == 2, "expected two region arguments");
    ensure_plain!(op, entry.argument_types().all(|argument| argument == ty), "incorrect region argument type");
    let ends = op.region_at(0)?.blocks().filter_map(|block| block.last());
    let mut yields = ends.filter(|last| last.is(op_name!("gpu.yield"))).peekable();
    ensure_plain!(op, yields.peek().is_some(), "expected gpu.yield op in region");
    for end in yields {
        ensure_plain!(op, end.operands().len() == 1, "expected one gpu.yield operand");
        ensure_plain!(op, end.operand_at(0)?.ty() == ty, "incorrect gpu.yield type");
    }
    Some(())
}

fn subgroup_reduce(op: Op<'_>) -> Checked {
    let ty = op.result_at(0)?.ty();
    ensure!(op, !ty.is_scalable(op.cx()), "is not compatible with scalable vector types");
    check_reduction_kind(op, ty)?;
    let [size, stride] = ["cluster_size", "cluster_stride"].map(|name| op.int_attr(name).map(|value| value as u32));
    ensure!(op, size.is_none_or(u32::is_power_of_two), "cluster size {} is not a power of two", size?);
    let stride = stride.unwrap_or(1);
    ensure!(op, stride == 1 || size.is_some(), "cluster stride can only be specified if cluster size is specified");
    ensure!(op, stride.is_power_of_two(), "cluster stride {stride} is not a power of two");
    Some(())
}

fn broadcast(op: Op<'_>) -> Checked {
    let has_lane = op.operand("lane").is_some();
    let fits = has_lane == (keyword(op, "broadcast_type")? == "specific_lane");
    ensure!(op, fits, "lane {} be specified for `specific_lane` broadcast", if has_lane { "can only" } else { "must" });
    Some(())
}

fn rotate(op: Op<'_>) -> Checked {
    let width = op.int_attr("width")? as u32;
    ensure!(op, (op.int_attr("offset")? as u32) < width, "offset must be in the range [0, {width})");
    Some(())
}
