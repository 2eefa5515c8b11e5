//! Syntax that a project writes in C++: what is made of it as it is, and the formats that the configuration gives it.

use serde_json::Value;

use crate::dialect_files::{DIALECT, Project, WRONG_TYPE};

const RECORDS: &str = r#"
class Unary<string name> : Op<Toy, name> {
  let arguments = (ins I32:$input);
  let results = (outs AnyType:$output);
}
let hasCustomAssemblyFormat = 1 in {
  def SinOp : Unary<"math.sin">;
  def ExternOp : Op<Toy, "extern">;
  def Matrix : TypeDef<Toy, "MatrixType"> {
    let mnemonic = "matrix";
    let parameters = (ins "int":$rows, "int":$columns);
  }
}
def CosOp : Unary<"math.cos"> { let assemblyFormat = "`of` operands attr-dict `:` functional-type(operands, results)"; }
def CopyOp : Unary<"copy"> { let assemblyFormat = "$input attr-dict `:` custom<OneType>(type($input), type($output))"; }
def LogicOp : Op<Toy, "logic"> {
  let arguments = (ins TypeConstraint<CPred<"isLogic($_self)">, "logic", "::toy::LogicType">:$input);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}
"#;

fn project() -> Project {
    Project::new(&[("Toy.td", &format!("{DIALECT}{RECORDS}"))])
}

fn body(lines: &str) -> String {
    format!("func.func @f(%x: i32, %y: i64) {{\n  {lines}\n  return\n}}\n")
}

#[test]
fn hand_written_syntax_gives_no_false_errors() {
    let project = project();
    for lines in [
        "toy.extern @g(in %port: i1) attributes {toy.flag}",
        "other.extern @g(%port: i1)",
        "other.func @g() attributes {other.flag}",
        "%0 = toy.math.sin {\n    read %x,\n    write %y\n  }",
        "%0 = toy.math.sin %x -> %tied as i32",
        "%0 = other.first = 1\n  %1 = other.second = 2\n  other.use %1",
        "other.func @g(%a: tensor<1xi1, #toy.layout> {hint = dense<1> : tensor<1xi1>}) {\n    other.use %a\n  }",
        "toy.logic %x : l32",
    ] {
        project.write("test/a.mlir", body(lines));
        project.expect(&["test", "--allow-unregistered-dialect"], &[]);
    }
    project.expect_of(&body("%0 = toy.math.sin %none -> %x"), &["undeclared SSA value name '%none'"]);
}

#[test]
fn the_formats_of_the_guide_take_effect() {
    let (project, guide) = (project(), include_str!("../docs/your-dialect.md"));
    let formats = &guide[guide.find("[[formats]]").unwrap()..];
    let wrong = [
        ("%0 = toy.math.sin %y : i64 -> i64", WRONG_TYPE),
        ("%0 = toy.copy %x : i32\n  %1 = arith.addi %0, %0 : i64", "expects different type"),
        ("%0 = ub.poison : !toy.matrix<2>", "expected ','"),
    ];
    wrong.iter().for_each(|(lines, _)| project.expect_of(&body(lines), &[]));
    project.write("mlir-analyzer.toml", formats.split("```").next().unwrap());
    wrong.iter().for_each(|(lines, words)| project.expect_of(&body(lines), &[words]));
    project.expect_of(&body("%0 = toy.math.cos of %x : (i32) -> !toy.matrix<2, 3>"), &[]);
}

#[test]
fn a_format_that_fits_nothing_is_reported_at_its_line() {
    let project = project();
    for (entry, words) in [
        ("ops = ['toy.math.*']\nformat = '$other'", "'$other' is no operand"),
        ("ops = ['toy.none']\nformat = 'attr-dict'", "nothing is named 'toy.none'"),
        ("types = ['toy.matrix']\nformat = '$depth'", "has $rows, $columns"),
    ] {
        project.write("mlir-analyzer.toml", format!("[[formats]]\n{entry}"));
        project.expect_of("", &["mlir-analyzer.toml:3:10: warning"]);
        project.expect_of("", &[words]);
    }
}

#[test]
fn coverage_lists_the_most_used_first() {
    let project = project();
    let copies = "%0 = toy.copy %x : i32\n  %1 = toy.copy %x : i32\n  %2 = toy.copy %x : !toy.matrix<1>";
    project.write("a.mlir", body(&format!("{copies}\n  other.a\n  other.b")));
    let rows: Vec<Value> =
        serde_json::from_str(&project.run(&["dialects", "--coverage", "--format", "json"]).out).unwrap();
    let shown: Vec<_> = rows.iter().map(|row| format!("{} {} {}", row["uses"], row["kind"], row["name"])).collect();
    assert_eq!(shown, [r#"3 "op" "toy.copy""#, r#"2 "dialect" "other""#, r#"1 "type" "toy.matrix""#]);
    assert!(rows[0]["cause"].as_str().unwrap().contains("custom<OneType>"));
}

#[test]
fn an_upstream_op_may_have_other_keywords_where_the_project_pins_its_own_llvm() {
    let project = project();
    let newer = ["%0 = memref.alloc() padding = 64 : memref<4xf32>", "%0 = arith.addi %x, %x : i32 saturating"];
    newer.iter().for_each(|lines| project.expect_of(&body(lines), &["error"]));
    project.write(".gitmodules", "[submodule \"llvm\"]\n  url = https://github.com/llvm/llvm-project.git\n");
    newer.iter().for_each(|lines| project.expect_of(&body(lines), &[]));
    for wrong in [
        "%0 = arith.addi %x, %x i32",
        "%0 = arith.addi %x, %x : j32",
        "%0 = arith.addi %x, %x",
        "%0 = toy.math.cos off %x : (i32) -> i32",
    ] {
        project.expect_of(&body(wrong), &["error"]);
    }
}
