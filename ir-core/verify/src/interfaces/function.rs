//! `FunctionOpInterface`.

use ir::{Checked, Op, Type, ensure};

use crate::checker::Checker;
use crate::hooks::OpHooks;
use crate::{Signature, Slot};

pub(crate) fn signature(hooks: &OpHooks, op: Op<'_>) -> Option<Signature> {
    if let Some(signature) = hooks.signature {
        return signature(op);
    }
    let (inputs, results) = op.type_attr("function_type")?.as_function(op.cx())?;
    Some(Signature { inputs: inputs.into(), results: results.into() })
}

pub(crate) fn function(checker: &mut Checker<'_, '_>) -> Checked {
    let (op, hooks) = (checker.op, &checker.plan.hooks);
    let signature = signature(hooks, op)?;
    hooks.function_type.map_or(Some(()), |check| check(op))?;
    check_slots(checker, "arg_attrs", "argument", Slot::Argument, signature.inputs.len())?;
    check_slots(checker, "res_attrs", "result", Slot::Result, signature.results.len())?;
    ensure!(op, op.regions().len() == 1, "expects one region");
    match hooks.function_body {
        Some(check) => check(op),
        None => check_entry_block(op, "function", &signature.inputs),
    }
}

fn check_slots(checker: &Checker<'_, '_>, list: &str, noun: &str, slot: fn(usize) -> Slot, count: usize) -> Checked {
    let (op, cx) = (checker.op, checker.op.cx());
    let Some(dictionaries) = op.data().attrs().iter().find(|(name, _)| name.text(cx) == list) else { return Some(()) };
    // Opaque values in it leave the list and its names sure, so it is read raw.
    let Some(dictionaries) = dictionaries.1.as_array(cx) else { return Some(()) };
    ensure!(
        op,
        dictionaries.len() == count,
        "expects {noun} attribute array to have the same number of elements as the number of function {noun}s, got {}, \
         but expected {count}",
        dictionaries.len()
    );
    for (index, dictionary) in dictionaries.iter().enumerate() {
        let Some(entries) = dictionary.as_dictionary(cx) else {
            op.view.doubt_if(!dictionary.is_exact());
            let shown = dictionary.show(cx);
            return op
                .op_error(format_args!("expects {noun} attribute dictionary to be a DictionaryAttr, but got `{shown}`"))
                .emit();
        };
        for &(name, value) in entries {
            let name = name.text(cx);
            let Some((dialect, _)) = name.split_once('.') else {
                return op.op_error(format_args!("{noun}s may only have dialect attributes")).emit();
            };
            if let Some(hook) = checker.verifier.hooks.slot_attributes.get(dialect).filter(|_| value.is_exact()) {
                hook(op, slot(index), name, value)?;
            }
        }
    }
    Some(())
}

/// That a function's body, if it has one, takes these types. `noun` is what the messages call the op.
pub fn check_entry_block(op: Op<'_>, noun: &str, inputs: &[Type]) -> Checked {
    let Some(entry) = op.body() else { return Some(()) };
    let (cx, count) = (op.cx(), inputs.len());
    ensure!(op, entry.arguments().len() == count, "entry block must have {count} arguments to match {noun} signature");
    for (index, (found, &wanted)) in entry.argument_types().zip(inputs).enumerate() {
        ensure!(
            op,
            found == wanted,
            "type of entry block argument #{index}({}) must match the type of the corresponding argument in {noun} \
             signature({})",
            found.quoted(cx),
            wanted.quoted(cx)
        );
    }
    Some(())
}
