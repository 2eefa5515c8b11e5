//! `index`.

pub(crate) mod fold;

use ir::Type;

use crate::Hooks;

pub(crate) fn register(hooks: &mut Hooks) {
    let casts = ["index.casts", "index.castu"];
    hooks.verify.cast_compatible(casts, |_, from, to| (from == Type::INDEX) != (to == Type::INDEX)).complete(casts);
    hooks.syntax.name_results("index.constant", |op| Some(format!("idx{}", op.int_attr("value")?)));
    hooks.syntax.name_results("index.bool.constant", |op| Some(op.attr("value")?.as_bool()?.to_string()));
}
