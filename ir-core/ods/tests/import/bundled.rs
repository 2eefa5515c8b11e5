//! The committed specs must decode with today's data model.

use std::sync::Arc;

use ir::spec::{AttrKind, Expr};
use ir::{Context, DialectSource, Registry, Type};

use crate::context;

fn bundled_context() -> Context {
    context(Registry::new(ods::bundled().map(|(name, file)| (name, Arc::new(file) as Arc<dyn DialectSource>))))
}

#[test]
fn every_line_decodes() {
    for (name, file) in ods::bundled() {
        let ops = file.op_names().into_iter().map(|op| (op.to_owned(), file.op(op).expect(op))).collect();
        let text = ods::encode(&ods::ImportedDialect { spec: file.spec(), ops }).unwrap();
        let committed = std::fs::read_to_string(format!("specs/{name}.tsv")).unwrap();
        assert!(text.lines().eq(committed.lines()), "{name} does not read back");
    }
    assert_eq!(ods::bundled_passes().count(), include_str!("../../specs/passes.jsonl").lines().count());
}

fn calls_native(expr: &Expr) -> bool {
    matches!(expr, Expr::Native(..)) || expr.children().any(calls_native)
}

#[test]
fn defaults_and_buildable_types_meet_their_own_constraints() {
    let cx = bundled_context();
    let mut faults = Vec::new();
    for (_, file) in ods::bundled() {
        for op in file.op_names().into_iter().filter_map(|name| file.op(name)) {
            for value in op.operands.iter().chain(&op.results) {
                let built = value.constraint.buildable.as_ref().map_or(Type::UNKNOWN, |ty| ty.build_type(&cx));
                if value.constraint.predicate.holds_for_type(&cx, built) == Some(false) {
                    faults.push(format!("{} {}", op.name, value.name));
                }
            }
            for attribute in &op.attributes {
                let Some(default) = attribute.default.as_ref().filter(|default| !calls_native(default)) else {
                    continue;
                };
                let built = default.build_attr(&cx);
                if !built.is_exact() || attribute.constraint.predicate.holds_for_attr(&cx, built) == Some(false) {
                    faults.push(format!("{} {}", op.name, attribute.name));
                }
            }
        }
    }
    // MLIR itself gives these an empty default and requires three elements.
    let known = ["static_matmul_packed_sizes", "matmul_inner_dims_order"];
    assert_eq!(faults, known.map(|name| format!("transform.structured.pack_greedily {name}")));
}

#[test]
fn an_integer_enum_accepts_only_its_cases() {
    let cx = bundled_context();
    let constraint = &cx.registry.op_named("arith.cmpi").unwrap().spec.attributes[0].constraint;
    assert!(matches!(&constraint.kind, AttrKind::Enum(spec) if spec.value_of("uge") == Some(9)));
    let attrs = [(9, Type::I64), (10, Type::I64), (9, Type::I32)].map(|(value, ty)| cx.integer_attr(value, ty));
    assert_eq!(
        attrs.map(|attr| constraint.predicate.holds_for_attr(&cx, attr)),
        [Some(true), Some(false), Some(false)]
    );
}

#[test]
fn a_pass_is_found_by_its_whole_name() {
    assert_eq!(
        ods::bundled_passes().find(|it| it.name == "convert-func-to-llvm").unwrap().anchor.as_deref(),
        Some("builtin.module")
    );
}
