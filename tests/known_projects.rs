//! The syntax of StableHLO, torch-mlir and Triton, on small stand-ins for their `.td` files.

use crate::dialect_files::Project;

const CLASSES: &str = r#"include "mlir/IR/OpBase.td"
def region;
class Region : Constraint<CPred<"true">, "any region">;
class Variadic : TypeConstraint<CPred<"true">, "variadic of any type">;
class Attr<string storage> : Constraint<CPred<"true">, "any attribute"> { string storageType = storage; }
def Dimensions : Attr<"::mlir::DenseI64ArrayAttr">;
class Known<string prefix> : Dialect {
  let name = prefix;
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}
class Declared<Dialect d, string name, dag inputs, string format> : Op<d, name> {
  let arguments = inputs;
  let results = (outs AnyType:$result);
  let assemblyFormat = format;
}
class ByHand<Dialect d, string name, dag inputs> : Op<d, name> {
  let arguments = inputs;
  let results = (outs AnyType:$result);
  let hasCustomAssemblyFormat = 1;
}
class Ty<Dialect d, string name, dag all = (ins)> : TypeDef<d, name # "Type"> {
  let mnemonic = name;
  let parameters = all;
}
class At<Dialect d, string name, dag all> : AttrDef<d, name # "EncodingAttr"> {
  let mnemonic = name;
  let parameters = all;
}
"#;

const STABLEHLO: &str = r#"def D : Known<"stablehlo">;
def : Declared<D, "add", (ins AnyType:$lhs, AnyType:$rhs),
  "$lhs `,` $rhs attr-dict `:` custom<SameOperandsAndResultType>(type($lhs), type($rhs), type($result))">;
def : Declared<D, "slice", (ins AnyType:$operand, Dimensions:$starts, Dimensions:$limits, Dimensions:$strides),
  "$operand custom<SliceRanges>($starts, $limits, $strides) attr-dict `:` functional-type(operands, results)">;
def : ByHand<D, "constant", (ins Attr<"::mlir::Attribute">:$value)>;
def : ByHand<D, "reduce", (ins AnyType:$inputs, AnyType:$init_values, Dimensions:$dimensions)> {
  dag regions = (region Region<>:$body);
}
class NativeOpTrait<string name> : Trait { string trait = name; string cppNamespace = "::mlir::OpTrait"; }
class NativeTrait;
def IsTerminator : NativeOpTrait<"IsTerminator">, NativeTrait;
def : Op<D, "return", [IsTerminator]> { let arguments = (ins AnyType:$value); }
def : At<D, "gather", (ins "ArrayRef<int64_t>":$offsetDims, "int64_t":$indexVectorDim)>;
"#;

const TORCH: &str = r#"def D : Known<"torch">;
def : Ty<D, "int">;
def : Ty<D, "list", (ins "Type":$containedType)>;
def : Ty<D, "vtensor", (ins "std::optional<ArrayRef<int64_t>>":$optionalSizes, "Type":$optionalDtype)>;
def : ByHand<D, "aten.view", (ins AnyType:$self, AnyType:$size)>;
"#;

const TRITON: &str = r#"def TT : Known<"tt">;
def TTG : Known<"ttg">;
def : Ty<TT, "ptr", (ins "Type":$pointeeType, "int":$addressSpace)>;
def : Ty<TTG, "memdesc", (ins "ArrayRef<int64_t>":$shape, "Type":$elementType, "Attribute":$encoding,
  "Attribute":$memorySpace, "bool":$mutableMemory, "ArrayRef<int64_t>":$allocShape)>;
def : At<TTG, "blocked", (ins "ArrayRef<unsigned>":$order, "CGAEncodingAttr":$CGALayout)>;
"#;

const MISMATCH: &str = "expects different type than prior uses";

fn project(file: &str, records: &str) -> Project {
    Project::new(&[(file, &format!("{CLASSES}{records}"))])
}

fn function(arguments: &str, lines: &str) -> String {
    format!("func.func @f({arguments}) {{\n  {lines}\n  return\n}}\n")
}

/// A value is defined with one type and used with the other.
#[track_caller]
fn compare(project: &Project, defined: &str, used: &str, wanted: &[&str]) {
    project.expect_of(&format!("func.func @f(%x: {defined}) -> {used} {{\n  return %x : {used}\n}}\n"), wanted);
}

#[track_caller]
fn prints(project: &Project, text: &str, wanted: &[&str]) {
    project.write("test/a.mlir", text);
    let ran = project.run(&["print", "--generic", "test/a.mlir"]);
    wanted.iter().for_each(|words| assert!(ran.out.contains(words), "{words} is not in {}{}", ran.out, ran.err));
}

#[test]
fn stablehlo_ops_are_read_in_full() {
    let project = project("Ops.td", STABLEHLO);
    let lines = "%c = stablehlo.constant dense<0> : tensor<i32>
        %0 = stablehlo.add %x, %x {dims = #stablehlo.gather<index_vector_dim = 1, offset_dims = []>} : tensor<4xi32>
        %1 = stablehlo.slice %0 [1:4:2] : (tensor<4xi32>) -> tensor<2xi32>
        %2 = stablehlo.reduce(%1 init: %c) applies stablehlo.add across dimensions = [0]
          : (tensor<2xi32>, tensor<i32>) -> tensor<i32>";
    let wanted = [
        "{dims = #stablehlo.gather<index_vector_dim = 1>} : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>",
        "<{limits = array<i64: 4>, starts = array<i64: 1>, strides = array<i64: 2>}>",
        "\"stablehlo.add\"(%arg1, %arg2) : (tensor<i32>, tensor<i32>) -> tensor<i32>",
    ];
    prints(&project, &function("%x: tensor<4xi32>", lines), &wanted);
    project.expect_of(&function("%x: tensor<4xi64>", lines), &[MISMATCH]);
    project.expect_of(&function("%x: i1", "%0 = stablehlo.add %x, %x : (i1) -> i1"), &["2 operands present"]);
}

#[test]
fn syntax_that_may_be_newer_is_opaque() {
    let project = project("Ops.td", STABLEHLO);
    for lines in [
        "%0 = stablehlo.slice %x [1..4] : (i1) -> i1",
        "%0 = stablehlo.add %x, %x {dims = #stablehlo.gather<newer_dims = [1]>} : i1",
        "%0 = stablehlo.reduce(%x init: %x) along [0] : i1",
    ] {
        project.expect_of(&function("%x: i1", lines), &[]);
    }
}

#[test]
fn a_hook_is_dropped_when_its_op_or_type_has_changed() {
    let constant = function("", "%c = stablehlo.constant 1 : i32\n  %0 = stablehlo.add %c, %c : i64");
    project("Ops.td", STABLEHLO).expect_of(&constant, &[MISMATCH]);
    project("Ops.td", &STABLEHLO.replace(":$value)>;", ":$literal)>;")).expect_of(&constant, &[]);
    compare(&project("Ops.td", &TRITON.replace("$addressSpace", "$alignment")), "!tt.ptr<i1>", "!tt.ptr<i8>", &[]);
}

#[test]
fn other_dialects_get_none_of_it() {
    let project = project("Ops.td", &STABLEHLO.replace("\"stablehlo\"", "\"mine\""));
    project.expect_of(&function("%x: i1", "%0 = mine.add %x, %x : i8"), &[]);
}

#[test]
fn torch_types_and_generated_ops_are_read_in_full() {
    let project = project("GeneratedTorchOps.td", TORCH);
    let view = "%0 = torch.aten.view %x, %n : !torch.vtensor<[2,?],f32>, !torch.list<int> -> !torch.vtensor<*,unk>";
    let text = function("%x: !torch.vtensor<[2, ?], f32>, %n: !torch.list<int>", view);
    prints(&project, &text, &["(!torch.vtensor<[2,?],f32>, !torch.list<int>) -> !torch.vtensor\n"]);
    project.expect_of(&text.replace("[2, ?]", "[2, 3]"), &[MISMATCH]);
    compare(&project, "!torch.list<int>", "!torch.list<list<int>>", &[MISMATCH]);
    compare(&project, "!torch.list<int>", "!torch.list<newer>", &[]);
}

#[test]
fn triton_types_are_equal_whichever_defaults_they_spell() {
    let project = project("Ops.td", TRITON);
    let tensor = |entries: &str| format!("tensor<4x4xf32, #ttg.blocked<{{order = {entries}}}>>");
    compare(&project, "!tt.ptr<f32>", "!tt.ptr<f32, 1>", &[]);
    compare(&project, "!tt.ptr<f32>", "!tt.ptr<f32, 3>", &[MISMATCH]);
    compare(&project, &tensor("[0, 1]"), &tensor("[0, 1], CGALayout = []"), &[]);
    compare(&project, &tensor("[0, 1]"), &tensor("[0, 1], newer = true"), &[]);
    compare(&project, &tensor("[0, 1]"), &tensor("[1, 0]"), &[MISMATCH]);
    compare(&project, "!ttg.memdesc<4xi8, 1, 2>", "!ttg.memdesc<4xi8, 1, 2, 4>", &[]);
    let types = ["!ttg.memdesc<4xi8, true, false, mutable, 2x4>", &tensor("[1, 0], CGALayout = [[0, 1]]")];
    prints(&project, &function(&format!("%x: {}, %y: {}", types[0], types[1]), ""), &types);
}
