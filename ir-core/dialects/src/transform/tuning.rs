//! The ops that leave choices to a tuner or a solver.

use ir::{Checked, Op, Type, def_name, ensure, op_name};
use verify::{Hooks, RegionEdges, Types};

use super::handles::wrapped_type;
use super::sequences::yields;

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("transform.tune.knob", knob)
        .op("transform.tune.alternatives", alternatives)
        .region_edges("transform.tune.alternatives", |_, _| Some(RegionEdges::new()))
        .op("transform.smt.constrain_params", constrain_params)
        .complete(["transform.smt.constrain_params", "transform.tune.alternatives", "transform.tune.knob"]);
}

fn knob(op: Op<'_>) -> Checked {
    ensure!(
        op,
        op.array_attr("options")?.contains(&op.attr("selected")?),
        "provided `selected` attribute is not an element of `options` array of attributes"
    );
    Some(())
}

fn alternatives(op: Op<'_>) -> Checked {
    let results: Types = op.results().types().collect();
    for region in op.regions() {
        let last = region.entry()?.last()?;
        ensure!(op, last.is(op_name!("transform.yield")), "expected 'transform.yield' as terminator");
        yields(last, &results, |message| last.op_error(message))?;
    }
    let (selected, count) = (op.int_attr("selected_region_attr")?.cast_unsigned(), op.regions().len());
    ensure!(
        op,
        selected < count as u64,
        "'selected_region' attribute specifies region at index {selected} while op has only {count} regions"
    );
    Some(())
}

fn constrain_params(op: Op<'_>) -> Checked {
    let body = op.body()?;
    let last = body.last()?;
    ensure!(op, last.is(op_name!("smt.yield")), "expected 'smt.yield' as terminator");
    ensure!(
        op,
        op.operands().len() == body.arguments().len(),
        "must have the same number of block arguments as operands"
    );
    for (index, (sort, param)) in body.argument_types().zip(op.operands().types()).enumerate() {
        models(op, index, ("block arg", sort), ("operand", param))?;
    }
    ensure!(
        op,
        body.ops().all(|child| child.dialect() == "smt"),
        "ops contained in region should belong to SMT-dialect"
    );
    ensure!(
        last,
        last.operands().len() == op.results().len(),
        "expected terminator to have as many operands as the parent op has results"
    );
    let mut pairs = last.operands().types().zip(op.results().types()).enumerate();
    pairs.try_for_each(|(index, (sort, param))| models(last, index, ("terminator operand", sort), ("result", param)))
}

/// That an SMT value can stand for a parameter. Each comes with what the message calls it.
fn models(op: Op<'_>, index: usize, (value, sort): (&str, Type), (counterpart, param): (&str, Type)) -> Checked {
    let cx = op.cx();
    let (width, wanted) = if sort.is(cx, def_name!("smt.int")) {
        return Some(());
    } else if sort.is(cx, def_name!("smt.bool")) {
        (1, "i1")
    } else {
        let is_bit_vector = sort.is(cx, def_name!("smt.bv"));
        let expected = "is expected to be either a !smt.bool, a !smt.int, or a !smt.bv";
        ensure!(op, is_bit_vector, "the type of {value} #{index} {expected}");
        (sort.param(cx, "width")?.as_int(cx)?, "an integer type of the same bitwidth")
    };
    let shown = if wanted == "i1" { sort.show(cx).to_string() } else { sort.quoted(cx).to_string() };
    ensure!(
        op,
        wrapped_type(cx, param).is_none_or(|held| held.integer_width(cx).map(i64::from) == Some(width)),
        "the type of {value} #{index} is {shown} though the corresponding {counterpart} type ({}) is not wrapping \
         {wanted}",
        param.quoted(cx)
    );
    Some(())
}
