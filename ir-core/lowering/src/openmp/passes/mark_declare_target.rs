//! `omp-mark-declare-target`: marks the functions that marked functions and kernels call.

use ir::{Op, OpId, View, op_name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{DECLARE_TARGET, DeviceType, Mark, callee};
use crate::passes::Builtin;
use crate::{Module, Options, Stop};

pub(crate) const PASS: Builtin = Builtin { name: "omp-mark-declare-target", run, handles: |_| false };

fn run(module: &mut Module<'_>, root: OpId, _: &Options) -> Result<(), Stop> {
    let (cx, view) = (module.cx, View::new(module.cx, &module.ir));
    let mut marker = Marker { table: view.op(root), changed: FxHashMap::default(), visited: FxHashSet::default() };
    let functions = marker.table.regions().flat_map(|region| region.ops()).filter(|op| op.is(op_name!("func.func")));
    for function in functions {
        if let Some(mark) = marker.mark_of(function) {
            marker.spread(function, mark);
        }
    }
    for target in marker.table.walk().filter(|op| op.is(op_name!("omp.target"))) {
        marker.spread(target, Mark::new(cx, DeviceType::NoHost));
    }
    for (function, mark) in marker.changed {
        module.ir.set_attr(function, module.name(DECLARE_TARGET), Some(mark.attr(cx)));
    }
    Ok(())
}

struct Marker<'a> {
    table: Op<'a>,
    changed: FxHashMap<OpId, Mark>,
    /// Spreading a device type through a function again changes nothing, so each is read at most three times.
    visited: FxHashSet<(OpId, DeviceType)>,
}

impl<'a> Marker<'a> {
    fn mark_of(&self, function: Op<'a>) -> Option<Mark> {
        self.changed.get(&function.id).copied().or_else(|| Mark::of(function))
    }

    fn spread(&mut self, root: Op<'a>, mark: Mark) {
        let (table, mut pending) = (self.table, vec![root]);
        while let Some(holder) = pending.pop() {
            if !self.visited.insert((holder.id, mark.device_type)) {
                continue;
            }
            for op in holder.walk() {
                let called = callee(op).and_then(|name| table.lookup_symbol_inside(name));
                if let Some(function) = called.filter(|function| function.is(op_name!("func.func"))) {
                    self.reach(function, mark);
                    pending.push(function);
                }
                let lists = ["reduction_syms", "in_reduction_syms", "task_reduction_syms"];
                let reductions = lists.into_iter().filter_map(|list| op.array_attr(list)).flatten();
                let declared = reductions.filter_map(|&name| table.lookup_symbol_inside(name));
                pending.extend(declared.filter(|declared| declared.is(op_name!("omp.declare_reduction"))));
            }
        }
    }

    fn reach(&mut self, function: Op<'a>, caller: Mark) {
        let mark = match self.mark_of(function) {
            None => caller,
            Some(own) if own.device_type == caller.device_type || own.device_type == DeviceType::Any => return,
            Some(own) => Mark { device_type: DeviceType::Any, ..own },
        };
        self.changed.insert(function.id, mark);
    }
}
