//! What the conversions to LLVM give.

use crate::fixture::{check, run};

#[test]
fn casts_sit_after_their_input_with_the_newest_first() {
    check(
        "convert-arith-to-llvm",
        "func.func @f(%a: index, %b: index) -> index {
           %0 = arith.subi %a, %b : index
           %1 = arith.muli %0, %a : index
           return %1 : index
         }",
        "func.func @f
         ^(%0: index, %1: index)
         cast %1 -> %2: i64
         cast %0 -> %3: i64
         llvm.sub %3 %2 -> %4: i64
         llvm.mul %4 %3 -> %5: i64
         cast %5 -> %6: index
         func.return %6",
    );
}

#[test]
fn passes_that_disagree_on_the_index_width_leave_a_chain() {
    check(
        "convert-func-to-llvm{index-bitwidth=32},convert-arith-to-llvm,reconcile-unrealized-casts",
        "func.func @f(%a: index) { %0 = arith.addi %a, %a : index\n return }",
        "llvm.func @f
         ^(%0: i32)
         cast %0 -> %1: index
         cast %1 -> %2: i64
         llvm.add %2 %2 -> %3: i64
         llvm.return",
    );
}

#[test]
fn a_spread_memref_is_packed_once_for_old_and_new_users() {
    check(
        "convert-func-to-llvm",
        r#"func.func @f(%m: memref<*xf32>) { "my.use"(%m) : (memref<*xf32>) -> ()
             call @f(%m) : (memref<*xf32>) -> ()
             return }"#,
        "llvm.func @f
         ^(%0: i64, %1: !llvm.ptr)
         llvm.mlir.poison -> %2: !llvm.struct<(i64, ptr)>
         llvm.insertvalue %2 %0 -> %3: !llvm.struct<(i64, ptr)>
         llvm.insertvalue %3 %1 -> %4: !llvm.struct<(i64, ptr)>
         cast %4 -> %5: memref<*xf32>
         my.use %5
         llvm.extractvalue %4 -> %6: i64
         llvm.extractvalue %4 -> %7: !llvm.ptr
         llvm.call %6 %7
         llvm.return",
    );
}

#[test]
fn types_convert_as_in_mlir() {
    for (from, to) in [
        ("ui7", "i7"),
        ("f8E5M2", "i8"),
        ("vector<f32>", "vector<1xf32>"),
        ("vector<2x[4]xindex>", "!llvm.array<2 x vector<[4]xi64>>"),
        ("complex<f16>", "!llvm.struct<(f16, f16)>"),
        ("(i32) -> ()", "!llvm.ptr"),
        ("memref<?xf32, 3>", "!llvm.struct<(ptr<3>, ptr<3>, i64, array<1 x i64>, array<1 x i64>)>"),
        (r#"!llvm.struct<"s", (index)>"#, r#"!llvm.struct<"_Converted.s", (i64)>"#),
    ] {
        check("convert-ub-to-llvm", &format!("%0 = ub.poison : {from}"), &format!("llvm.mlir.poison -> %0: {to}"));
    }
    for unconvertible in ["tf32", "tensor<2xf32>", "vector<[2]x4xf32>", "!my.type"] {
        let run = run("convert-ub-to-llvm", &format!("%0 = ub.poison : {unconvertible}"));
        assert!(run.ops(&run.preview.ir)[0].starts_with("ub.poison"), "{unconvertible}");
    }
}

#[test]
fn the_data_layout_sets_the_index_width() {
    check(
        "convert-func-to-llvm",
        "module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i32>} { func.func @f(%a: index) { return } }",
        "llvm.func @f
         ^(%0: i16)
         llvm.return",
    );
}

#[test]
fn a_branch_retypes_its_destination_and_an_assertion_splits_its_block() {
    check(
        "convert-cf-to-llvm",
        r#"func.func @f(%c: i1, %i: index) {
             cf.br ^next(%i : index)
           ^next(%j: index):
             cf.assert %c, "no"
             "my.use"(%j) : (index) -> ()
             return
           }"#,
        "llvm.func @abort
         llvm.func @puts
         llvm.mlir.global @assert_msg
         func.func @f
         ^(%0: i1, %1: index)
         cast %1 -> %2: i64
         llvm.br %2
         ^(%3: i64)
         cast %3 -> %4: index
         llvm.cond_br %0
         my.use %4
         func.return
         llvm.mlir.addressof (@assert_msg) -> %5: !llvm.ptr
         llvm.getelementptr %5 -> %6: !llvm.ptr
         llvm.call %6
         llvm.call
         llvm.unreachable",
    );
}

#[test]
fn a_vector_of_several_dimensions_is_unrolled() {
    check(
        "convert-to-llvm",
        "func.func @f(%v: vector<1x2xf32>) { %0 = math.sqrt %v : vector<1x2xf32>\n return }",
        "llvm.func @f
         ^(%0: !llvm.array<1 x vector<2xf32>>)
         llvm.mlir.poison -> %1: !llvm.array<1 x vector<2xf32>>
         llvm.extractvalue %0 -> %2: vector<2xf32>
         llvm.intr.sqrt %2 -> %3: vector<2xf32>
         llvm.insertvalue %1 %3 -> %4: !llvm.array<1 x vector<2xf32>>
         llvm.return",
    );
}

#[test]
fn unrolling_has_a_limit() {
    let ty = "vector<99999x99999x2xf32>";
    let run = run("convert-math-to-llvm", &format!("func.func @f(%v: {ty}) {{ %0 = math.sqrt %v : {ty}\n return }}"));
    assert_eq!(run.errors(), ["math.sqrt: cannot preview an op that unrolls to more than 65536 vectors"]);
}

#[test]
fn reconciling_removes_round_trips_and_survives_cycles() {
    check(
        "reconcile-unrealized-casts",
        r#"%0 = "my.make"() : () -> i8
           %1 = builtin.unrealized_conversion_cast %0 : i8 to i16
           %2 = builtin.unrealized_conversion_cast %1 : i16 to i8
           %3 = builtin.unrealized_conversion_cast %4 : f32 to f16
           %4 = builtin.unrealized_conversion_cast %3 : f16 to f32
           %5 = builtin.unrealized_conversion_cast %4 : f32 to f64
           "my.use"(%2) : (i8) -> ()"#,
        "my.make -> %0: i8
         my.use %0",
    );
}

#[test]
fn an_extended_product_of_scalable_vectors_fails_as_in_mlir() {
    let text = "func.func @f(%a: vector<[2]xi8>) { %0:2 = arith.mului_extended %a, %a : vector<[2]xi8>\n return }";
    let errors = run("convert-arith-to-llvm", text).errors();
    assert!(errors[0].contains("input and output vectors are of incompatible shape"), "{errors:?}");
}
