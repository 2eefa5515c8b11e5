//! `ml_program`.

mod syntax;

use ir::{Checked, Op, Rule, Traits, ensure, op_name, op_set};

use crate::Hooks;
use crate::func::verify::returned_types;

pub(crate) fn register(hooks: &mut Hooks) {
    syntax::register(&mut hooks.syntax);
    let loads = ["ml_program.global_load", "ml_program.global_load_const", "ml_program.global_load_graph"];
    let stores = ["ml_program.global_store", "ml_program.global_store_graph"];
    hooks
        .verify
        .is_graph_region("ml_program.func", |_, _| false)
        .op("ml_program.global", definition)
        .op("ml_program.output", |op| returned_types(op, "output"))
        .op("ml_program.return", |op| returned_types(op, "return"))
        .symbol_uses(loads, load)
        .symbol_uses(stores, store)
        .complete(loads)
        .complete(stores)
        .complete(["ml_program.func", "ml_program.subgraph"])
        .complete(["ml_program.global", "ml_program.output", "ml_program.return"]);
}

fn definition(op: Op<'_>) -> Checked {
    ensure!(op, op.has_attr("is_mutable") || op.has_attr("value"), "immutable global must have an initial value");
    Some(())
}

/// A plain load or store also looks in the tables around the nearest one.
fn global(op: Op<'_>) -> Option<Op<'_>> {
    let name = op.attr("global")?;
    let looks_outward = op_set!["ml_program.global_load", "ml_program.global_store"].contains(op.name());
    let outer_tables = op.ancestors().filter(|outer| looks_outward && outer.has(Traits::SYMBOL_TABLE));
    let mut found = std::iter::once(op).chain(outer_tables).filter_map(|from| from.lookup_symbol(name));
    found.find(|found| found.is(op_name!("ml_program.global"))).or_else(|| {
        op.op_error(format_args!("undefined global: {}", name.show(op.cx()))).rule(Rule::InvalidSymbol).emit()
    })
}

fn load(op: Op<'_>) -> Checked {
    let (cx, global) = (op.cx(), global(op)?);
    ensure!(
        op,
        !(op.is(op_name!("ml_program.global_load_const")) && global.has_attr("is_mutable")),
        "cannot load as const from mutable global {}",
        op.attr("global")?.show(cx)
    );
    let (held, loaded) = (global.type_attr("type")?, op.result_at(0)?.ty());
    ensure!(op, held == loaded, "cannot load from global typed {} as {}", held.quoted(cx), loaded.quoted(cx));
    Some(())
}

fn store(op: Op<'_>) -> Checked {
    let (cx, global) = (op.cx(), global(op)?);
    ensure!(op, global.has_attr("is_mutable"), "cannot store to an immutable global {}", op.attr("global")?.show(cx));
    let (held, stored) = (global.type_attr("type")?, op.operand_at(0)?.ty());
    ensure!(op, held == stored, "cannot store to a global typed {} from {}", held.quoted(cx), stored.quoted(cx));
    Some(())
}
