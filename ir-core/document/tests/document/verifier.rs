//! The parts of the verifier that diagnostics alone do not show.

use ir::View;

use crate::{analyse, toolkit};

/// Whether all of MLIR's checks are known, for the last op at the top of `text`.
fn is_complete(text: &str) -> bool {
    is_complete_for(&toolkit().verifier, text)
}

fn is_complete_for(verifier: &verify::Verifier, text: &str) -> bool {
    let analysis = analyse(text);
    let section = &analysis.sections()[0];
    let (ir, view) = (section.ir(), View::new(section.cx(), section.ir()));
    verifier.is_complete(view.op(ir[ir.root_block()].last().unwrap()))
}

#[test]
fn an_op_is_complete_if_ods_or_hooks_cover_it() {
    assert!(is_complete("%0 = ub.poison : f32\n%1 = arith.addf %0, %0 : f32"));
    assert!(is_complete("func.func private @f()"));
}

#[test]
fn an_op_is_incomplete_if_any_check_is_unknown() {
    assert!(!is_complete(r#""other.op"() : () -> ()"#));
    assert!(!is_complete("%0 = ub.poison : !other.type"));
    let without_hooks = verify::Verifier::new(verify::Hooks::default());
    assert!(is_complete_for(&without_hooks, "%0 = ub.poison : f32"));
    assert!(!is_complete_for(&without_hooks, "%0 = ub.poison {spirv.other} : f32"));
    assert!(!is_complete_for(&without_hooks, "%0 = spirv.Constant 0 : i32"));
}

#[test]
fn verifying_a_whole_module_finds_each_fault_once() {
    let analysis = analyse("func.func @f() -> i32 {\n  call @g() : () -> ()\n  return\n}\nfunc.func private @f()");
    let section = &analysis.sections()[0];
    let found = toolkit().verifier.verify_all(section.cx(), section.ir());
    let codes: Vec<&str> = found.iter().map(|diagnostic| diagnostic.rule.code()).collect();
    assert_eq!(codes, ["invalid-symbol", "invalid-operation", "redefinition"]);
}

#[test]
fn an_optional_attribute_of_the_wrong_class_is_dropped_by_a_hand_written_parser() {
    let found = analyse("llvm.func @f() attributes {reqd_work_group_size = array<i64: 1, 2>}").diagnostics();
    let found: Vec<_> = found.iter().map(|it| (it.severity, &*it.message)).collect();
    let message = "MLIR ignores this 'reqd_work_group_size', as it must be i32 dense array attribute";
    assert_eq!(found, [(ir::Severity::Warning, message)]);
}
