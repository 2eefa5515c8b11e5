//! Ops that make masks, and `vector.mask`, which applies one to the op in its region.

use ir::{Checked, NewOp, Op, RegionId, Type, ensure, ensure_plain, op_name};
use syntax::{OpState, Parsed, Parser, Printer, RegionStyle, Tok};

use super::{Vector, contraction, transfer};
use crate::Hooks;
use crate::form_parts::{add_form, print_colon_type};
use crate::region_syntax::push_implicit;

pub(super) fn register(hooks: &mut Hooks) {
    add_form(&mut hooks.syntax, "vector.mask", parse, print);
    hooks.verify.whole_ops(&[
        ("vector.constant_mask", constant_mask),
        ("vector.create_mask", create_mask),
        ("vector.mask", mask),
    ]);
}

/// `%mask, %passthru { op } : type -> types`.
fn parse<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let mask = p.operand()?;
    let passthru = if p.eat(Tok::Comma) { Some(p.operand()?) } else { None };
    let region = p.add_region(op, &[])?;
    if yield_only_op(p, region).is_none() {
        p.ensure_terminator(region, op_name!("vector.yield"));
    }
    p.optional_attr_dict(op)?;
    op.add_operand(mask, p.colon_type()?);
    let results = p.optional_arrow_types()?;
    op.add_results(&results);
    match (passthru, results.first()) {
        (Some(_), None) => return p.fail_at(op.name_range, "expects a result if passthru operand is provided"),
        (Some(passthru), Some(&ty)) => op.add_operand(passthru, ty),
        (None, _) => {}
    }
    Ok(())
}

/// Adds a terminator that yields the results of the region's only op. `None` if the region is not of that form.
fn yield_only_op(p: &mut Parser<'_>, region: RegionId) -> Option<()> {
    let (ir, name) = (p.inspect(region), op_name!("vector.yield"));
    let block = *ir[region].blocks().first()?;
    let only = ir[block].last().filter(|&last| ir[block].first() == Some(last))?;
    if ir[only].name == name || ir[only].is_guessed() {
        return None;
    }
    let terminator = NewOp::new(name).with_operands(ir[only].results().iter().copied());
    push_implicit(ir, block, terminator);
    Some(())
}

fn print<'a>(p: &mut Printer<'a>, op: Op<'a>) -> Checked {
    p.text(" ");
    p.values(op.operands());
    p.text(" ");
    p.region(op.region_at(0)?, RegionStyle::eliding(op_name!("vector.yield")));
    p.attr_dict(op, &[]);
    print_colon_type(p, op.operand_at(0)?.ty());
    p.optional_arrow_types(op.results().types());
    Some(())
}

/// The type of the mask that a maskable op takes. That op may not be valid.
fn expected_mask(masked: Op<'_>) -> Option<Type> {
    let shaped_like = match masked.name() {
        name if name == op_name!("vector.contract") => return contraction::mask_type(masked),
        name if name == op_name!("vector.transfer_read") || name == op_name!("vector.transfer_write") => {
            return transfer::expected_mask(masked);
        }
        name if name == op_name!("vector.gather") => Vector::operand(masked, "indices"),
        name if name == op_name!("vector.multi_reduction") => Vector::operand(masked, "source"),
        name if name == op_name!("vector.outerproduct") => Vector::result(masked),
        name if name == op_name!("vector.reduction") => Vector::operand(masked, "vector"),
        _ => None,
    };
    Some(shaped_like?.ty.with_element(masked.cx(), Type::I1))
}

fn mask(op: Op<'_>) -> Checked {
    let (cx, body) = (op.cx(), op.body()?);
    let count = body.ops().take(3).count();
    ensure!(op, count <= 2, "expects only one operation to mask");
    let Some(terminator) = body.last().filter(|last| last.is(op_name!("vector.yield"))) else {
        return op.op_error("expects a terminator within the mask region").emit();
    };
    let results = op.results().len();
    ensure!(
        op,
        terminator.operands().len() == results,
        "expects number of results to match mask region yielded values"
    );
    if count == 1 {
        return Some(());
    }

    let masked = body.ops().next()?;
    ensure!(op, masked.has_trait("MaskableOpInterface"), "expects a MaskableOpInterface within the mask region");
    ensure!(
        op,
        masked.results().len() == results,
        "expects number of results to match maskable operation number of results"
    );
    ensure!(
        op,
        masked.results().eq(terminator.operands()),
        "expects all the results from the MaskableOpInterface to match all the values returned by the terminator"
    );
    let has_types = masked.results().types().eq(op.results().types());
    ensure!(op, has_types, "expects result type to match maskable operation result type");
    let vectors = op.results().types().filter(|ty| ty.is_vector(cx)).count();
    ensure!(op, vectors <= 1, "multiple vector results not supported");
    let expected = expected_mask(masked)?;
    let fits = op.operand("mask")?.ty() == expected;
    ensure!(op, fits, "expects a {} mask for the maskable operation", expected.quoted(cx));

    let Some(passthru) = op.operand("passthru") else { return Some(()) };
    let takes_passthru = masked.is(op_name!("vector.transfer_read"));
    ensure!(op, takes_passthru, "doesn't expect a passthru argument for this maskable operation");
    ensure!(op, passthru.ty() == op.result_at(0)?.ty(), "expects passthru type to match result type");
    Some(())
}

fn constant_mask(op: Op<'_>) -> Checked {
    let (result, sizes) = (Vector::result(op)?, op.dense_array_attr("mask_dim_sizes")?);
    if result.rank() == 0 {
        ensure_plain!(op, sizes.len() == 1, "array attr must have length 1 for 0-D vectors");
        ensure_plain!(op, matches!(sizes, [0 | 1]), "mask dim size must be either 0 or 1 for 0-D vectors");
        return Some(());
    }
    ensure!(op, sizes.len() == result.rank(), "must specify array attr of size equal vector result rank");
    for (&size, (whole, is_scalable)) in sizes.iter().zip(result.dims()) {
        ensure!(op, (0..=whole).contains(&size), "array attr of size out of bounds of vector result dimension size");
        let is_uniform = size == 0 || size == whole;
        ensure!(op, is_uniform || !is_scalable, "only supports 'none set' or 'all set' scalable dimensions");
    }
    ensure!(
        op,
        !sizes.contains(&0) || sizes.iter().all(|size| *size == 0),
        "expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim"
    );
    Some(())
}

fn create_mask(op: Op<'_>) -> Checked {
    match (Vector::result(op)?.rank(), op.operands().len()) {
        (0, count) => ensure!(op, count == 1, "must specify exactly one operand for 0-D create_mask"),
        (rank, count) => ensure!(op, count == rank, "must specify an operand for each result vector dimension"),
    }
    Some(())
}
