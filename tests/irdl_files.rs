//! Dialects that are defined in IRDL.

use crate::dialect_files::Project;

const UNITS: &str = r##"irdl.dialect @units {
  irdl.type @length {
    %f32 = irdl.is f32
    %f64 = irdl.is f64
    %float = irdl.any_of(%f32, %f64)
    irdl.parameters(element: %float)
  }
  irdl.attribute @scale {
    %integer = irdl.base "#builtin.integer"
    irdl.parameters(factor: %integer)
  }
  irdl.operation @value {
    %element = irdl.any
    %length = irdl.parametric @units::@length<%element>
    irdl.operands(length: %length)
    irdl.results(value: %element)
  }
  irdl.operation @sum {
    %any = irdl.any
    %integer = irdl.base "!builtin.integer"
    %both = irdl.all_of(%any, %integer)
    %scale = irdl.base @units::@scale
    irdl.operands(first: %both, rest: variadic %both)
    irdl.attributes {"scale" = %scale}
  }
  irdl.operation @pick {
    %any = irdl.any
    irdl.operands(a: optional %any, b: variadic %any)
  }
  irdl.operation @scope {
    %i32 = irdl.is i32
    %body = irdl.region(%i32) with size 1
    irdl.regions(body: %body)
  }
  irdl.operation @map {
    %any = irdl.any
    %body = irdl.region(%any)
    irdl.operands(input: %any)
    irdl.regions(body: %body)
  }
  irdl.operation @native {
    %checked = irdl.c_pred "isFine($_self)"
    irdl.operands(input: %checked)
  }
}
"##;

const WRONG: &str = "func.func private @f(!units.length<i32>)\n";
const UNSATISFIED: &str = "'i32' does not satisfy the constraint";

fn project() -> Project {
    Project::new(&[("test/units.irdl.mlir", UNITS), ("test/a.mlir", WRONG)])
}

#[test]
fn a_flag_the_configuration_or_a_run_line_loads_the_file() {
    let project = project();
    project.expect(&["test/a.mlir"], &["units"]);
    project.expect(&["test/a.mlir", "--irdl-file", "test/units.irdl.mlir"], &[UNSATISFIED]);
    project.expect_of(&format!("// RUN: mlir-opt %s --irdl-file=%S/units.irdl.mlir\n{WRONG}"), &[UNSATISFIED]);
    project.write("mlir-analyzer.toml", "dialects.irdl = ['test/units.irdl.mlir']");
    project.expect_of(WRONG, &[UNSATISFIED]);
    assert!(project.run(&["dialects"]).out.contains("test/units.irdl.mlir"));
}

#[test]
fn a_file_that_is_missing_or_defines_nothing_is_refused() {
    for (file, cause) in [("none.mlir", "cannot read it"), ("test/a.mlir", "it has no 'irdl.dialect'")] {
        let ran = project().run(&["check", "test/a.mlir", "--irdl-file", file]);
        assert!(ran.status == 2 && ran.err.contains(&format!("{file}: {cause}")), "{}", ran.err);
    }
}

#[track_caller]
fn expect(project: &Project, line: &str, wanted: &[&str]) {
    let text = format!("func.func @f(%l: !units.length<f32>, %i: i32, %w: i64) {{\n  {line}\n  return\n}}\n");
    project.write("test/a.mlir", text);
    project.expect(&["test/a.mlir", "--irdl-file", "test/units.irdl.mlir"], wanted);
}

#[test]
fn constraints_are_checked_in_the_words_of_mlir() {
    let project = project();
    for line in [
        r#"%0 = "units.value"(%l) : (!units.length<f32>) -> f32"#,
        r#""units.sum"(%i, %i, %i) {scale = #units.scale<2>} : (i32, i32, i32) -> ()"#,
        r#""units.pick"(%i, %i) {operandSegmentSizes = array<i32: 0, 2>} : (i32, i32) -> ()"#,
        r#""units.scope"() ({ ^entry(%a: i32): llvm.unreachable }) : () -> ()"#,
        r#""units.native"(%w) : (i64) -> ()"#,
    ] {
        expect(&project, line, &[]);
    }
    for (line, words) in [
        (r#"%0 = "units.value"(%l) : (!units.length<f32>) -> f64"#, "expected 'f32' but got 'f64'"),
        (r#"%0 = "units.value"(%i) : (i32) -> f32"#, "expected base type 'units.length' but got 'i32'"),
        (r#""units.value"(%l) : (!units.length<f32>) -> ()"#, "op expects exactly 1 results, but got 0"),
        (r#""units.sum"(%i, %w) {scale = #units.scale<2>} : (i32, i64) -> ()"#, "expected 'i32' but got 'i64'"),
        (r#""units.sum"(%i) : (i32) -> ()"#, "attribute \"scale\" is expected but not provided"),
        (r#""units.sum"(%i) {scale = 2} : (i32) -> ()"#, "base attribute 'units.scale' but got 'builtin.integer'"),
        (r#""units.sum"(%i) {scale = #units.scale<>} : (i32) -> ()"#, "expected 1 type arguments, but had 0"),
        (r#""units.pick"(%i) : (i32) -> ()"#, "'operandSegmentSizes' attribute is expected but not provided"),
        (r#""units.scope"() : () -> ()"#, "unexpected number of regions: expected 1 but got 0"),
        (r#""units.scope"() ({ ^entry(%a: i8): llvm.unreachable }) : () -> ()"#, "expected 'i32' but got 'i8'"),
        (r#""units.map"(%w) ({ ^entry(%a: i8): llvm.unreachable }) : (i64) -> ()"#, "expected 'i64' but got 'i8'"),
        (r#""units.none"() : () -> ()"#, "unregistered operation 'units.none'"),
    ] {
        expect(&project, line, &[words]);
    }
}

#[test]
fn a_broken_definition_costs_only_itself() {
    let project = project();
    project.write("test/units.irdl.mlir", UNITS.replace("(value: %element)", "(value = %element)"));
    expect(&project, r#""units.value"() : () -> ()"#, &[]);
    expect(&project, r#""units.scope"() : () -> ()"#, &["unexpected number of regions"]);
}
