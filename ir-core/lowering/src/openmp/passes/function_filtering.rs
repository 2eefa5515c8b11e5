//! `omp-function-filtering`: removes host functions, and whatever names them, from a device module.

use ir::{Attr, AttrKind, Context, Name, NewOp, Op, OpId, OpName, View, op_name};
use rustc_hash::FxHashSet;

use super::{DECLARE_TARGET, DeviceType, Mark};
use crate::openmp::{Compilation, Side};
use crate::passes::Builtin;
use crate::{Module, Options, Stop};

pub(crate) const PASS: Builtin = Builtin { name: "omp-function-filtering", run, handles: |_| false };

fn run(module: &mut Module<'_>, root: OpId, _: &Options) -> Result<(), Stop> {
    let (cx, view) = (module.cx, View::new(module.cx, &module.ir));
    let table = view.op(root);
    if !table.is(OpName::MODULE) || Compilation::of(table, None).side == Side::Host {
        return Ok(());
    }
    let is_function = |op: &Op<'_>| op.is(op_name!("func.func"));
    let on_host: Vec<_> = table
        .walk()
        .filter(is_function)
        .filter(|&op| DeviceType::of(op).is_none_or(|kind| kind == DeviceType::Host))
        .collect();
    let names: FxHashSet<Attr> = on_host
        .iter()
        .filter(|op| op.parent() == Some(table))
        .filter_map(|op| op.data().attr(Name::SYM_NAME))
        .collect();
    let users = table.walk().skip(1).filter(|op| op.attrs().any(|(_, attr)| mentions(cx, attr, &names)));
    let users: Vec<_> = users.map(|user| (user.id, is_function(&user))).collect();
    let kept_mark = |function: Op<'_>| {
        let automap = Mark::of(function).map_or(Attr::FALSE, |mark| mark.automap);
        let has_kernel = function.walk().any(|op| op.is(op_name!("omp.target")));
        has_kernel.then(|| Mark { automap, ..Mark::new(cx, DeviceType::Host) }.attr(cx))
    };
    let on_host: Vec<_> = on_host.into_iter().map(|function| (function.id, kept_mark(function))).collect();

    let mut doomed = Vec::new();
    for (user, is_function) in users {
        if is_function {
            // An internal procedure outlives its host.
            for name in ["fir.host_symbol", "sym_visibility"] {
                module.ir.set_attr(user, module.name(name), None);
            }
        } else {
            undefine_results(module, user);
            doomed.push(user);
        }
    }
    for (function, mark) in on_host {
        match mark {
            Some(mark) => _ = module.ir.set_attr(function, module.name(DECLARE_TARGET), Some(mark)),
            None => doomed.push(function),
        }
    }
    let all: FxHashSet<OpId> = doomed.iter().copied().collect();
    doomed.retain(|&op| !module.ir.ancestors(op).any(|around| all.contains(&around)));
    module.ir.erase_ops(&doomed);
    Ok(())
}

/// Aliases can nest attributes to any depth and share them.
fn mentions(cx: &Context, attr: Attr, names: &FxHashSet<Attr>) -> bool {
    let (mut pending, mut seen) = (smallvec::SmallVec::<[Attr; 8]>::from_slice(&[attr]), FxHashSet::default());
    while let Some(attr) = pending.pop() {
        match attr.kind(cx) {
            AttrKind::SymbolRef(path) if path.first().is_some_and(|name| names.contains(name)) => return true,
            AttrKind::Array(items) if seen.insert(attr) => pending.extend_from_slice(items),
            AttrKind::Dictionary(entries) if seen.insert(attr) => pending.extend(entries.iter().map(|entry| entry.1)),
            _ => {}
        }
    }
    false
}

fn undefine_results(module: &mut Module<'_>, op: OpId) {
    let results = module.ir[op].results().to_vec();
    let is_used = results.iter().any(|&result| !module.ir[result].users().is_empty());
    let Some(block) = module.ir[op].parent().filter(|_| is_used) else { return };
    for result in results {
        let undefined =
            module.create_for(op, NewOp::new(op_name!("fir.undefined")).with_results([module.ir[result].ty]));
        module.ir.insert_op(block, Some(op), undefined);
        module.ir.take_uses(result, module.ir[undefined].results().first().copied());
    }
}
