//! Declarative rewrite rules as the patterns of a user's target.

use crate::dialect_files::{DIALECT, Project};

const OPS: &str = r#"
def addBenefit; def replaceWithValue; def either; def returnType;
class Pat<dag source, dag result, list<dag> conditions = [], dag benefit = (addBenefit 0)> : Pattern {
  dag sourcePattern = source;
  list<dag> resultPatterns = [result];
  list<dag> constraints = conditions;
  dag benefitDelta = benefit;
}
class NativeCodeCall<string text> { string expression = text; int numReturns = 1; }
class Attr : Constraint<CPred<"true">, "integer"> {
  string constBuilderCall = "$_builder.getIntegerAttr($_builder.getIntegerType(64), $0)";
}
class ConstantAttr<string text> { Attr attr = Attr<>; string value = text; }
class ToyOp<string name, dag inputs> : Op<Toy, name> {
  let arguments = inputs;
  let results = (outs AnyType:$output);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}
def Neg : ToyOp<"neg", (ins AnyType:$x)>;
def Twice : ToyOp<"twice", (ins AnyType:$x)>;
def Add : ToyOp<"add", (ins AnyType:$a, AnyType:$b)>;
def Sub : ToyOp<"sub", (ins AnyType:$a, AnyType:$b)>;
def One : Attr { string defaultValue = "1"; }
def Step : ToyOp<"step", (ins One:$by, AnyType:$x)>;
def Shift : ToyOp<"shift", (ins Attr<>:$by, AnyType:$x)>;
"#;

const TARGET: &str = r#"[targets.lower]
legal = ["toy", "func"]
illegal = ["toy.twice", "toy.add", "toy.step"]
patterns = ["Lower.td"]
"#;

const TWICE: &str = "%0 = toy.twice %x : (i32) -> i32";
const FAILS: &str = "failed to legalize operation 'toy.twice'";

fn project(rules: &str, lines: &str) -> Project {
    Project::new(&[
        ("Toy.td", &format!("{DIALECT}class Pattern;{OPS}")),
        ("lib/Lower.td", &format!("include \"Toy.td\"\n{rules}")),
        ("mlir-analyzer.toml", TARGET),
        ("a.mlir", &format!("func.func @f(%x: i32, %y: i64) -> i32 {{\n  {lines}\n  return %0 : i32\n}}\n")),
    ])
}

#[track_caller]
fn gives(project: &Project, wanted: &str) {
    let ran = project.run(&["preview", "--passes", "lower", "a.mlir"]);
    assert!(ran.out.contains(wanted), "{wanted} is not in {}{}", ran.out, ran.err);
}

#[track_caller]
fn reports(project: &Project, wanted: &[&str]) {
    project.expect(&["--passes", "lower", "a.mlir"], wanted);
}

#[test]
fn rules_make_ops_and_apply_to_what_they_make() {
    let rules = "def : Pat<(Twice $x), (Add $x, $x)>;\ndef : Pat<(Add $x, $x), (Shift ConstantAttr<\"1\">, $x)>;";
    gives(&project(rules, TWICE), "%0 = toy.shift %arg0 {by = 1 : i64} : (i32) -> i32\n    return %0");
    reports(&project(rules.lines().next().unwrap(), TWICE), &[FAILS]);
    let unequal = "%0 = toy.add %x, %y : (i32, i64) -> i32";
    reports(&project(rules, unequal), &["failed to legalize operation 'toy.add'"]);
}

#[test]
fn an_attribute_that_is_left_out_matches_as_its_default() {
    let project = project("def : Pat<(Step $by, $x), (Shift $by, $x)>;", "%0 = toy.step %x : (i32) -> i32");
    gives(&project, "toy.shift %arg0 {by = 1 : i64}");
}

#[test]
fn nested_ops_match_in_either_order_and_are_made_with_their_types() {
    let rule = "def : Pat<(Add (either $a, (Neg $b))), (Neg (Sub $b, $a, (returnType $a)))>;";
    let lines = "%n = toy.neg %x : (i32) -> i32\n  %0 = toy.add %n, %y : (i32, i64) -> i32";
    gives(&project(rule, lines), "%1 = toy.sub %arg0, %arg1 : (i32, i64) -> i64\n    %2 = toy.neg %1 : (i64) -> i32");
}

#[test]
fn type_constraints_and_benefits_choose_the_rule() {
    let rules = "def : Pat<(Twice $x), (Neg $x)>;
        def : Pat<(Twice I32:$x), (replaceWithValue $x), [], (addBenefit 1)>;
        def : Pat<(Twice $x), (Sub $x, $x)>;";
    gives(&project(rules, TWICE), "return %arg0");
    let wide = "%0 = toy.twice %y : (i64) -> i32";
    gives(&project(rules, wide), "toy.neg %arg1");
    reports(&project("def : Pat<(Twice $x), (Neg $x), [(I32 $x)]>;", wide), &[FAILS]);
}

#[test]
fn native_code_is_undecided_so_it_gives_neither_a_failure_nor_ir() {
    for rule in [
        "def : Pat<(Twice $x), (NativeCodeCall<\"make($0)\"> $x)>;",
        "def : Pat<(Twice $x), (Shift (NativeCodeCall<\"amount()\">), $x)>;",
        "def : Pat<(Twice $x), (Neg $x), [(Constraint<CPred<\"isEven($0)\">, \"even\"> $x)]>;",
        "def : Pat<(Twice (NativeCodeCall<\"find($_self, $0)\"> $x)), (Neg $x)>;",
    ] {
        let project = project(rule, TWICE);
        reports(&project, &[]);
        let ran = project.run(&["preview", "--passes", "lower", "a.mlir"]);
        assert_eq!((ran.status, &*ran.out), (2, ""), "{rule}");
    }
}

#[test]
fn rules_are_chosen_by_name_and_survive_an_export() {
    let project = project("def ToNeg : Pat<(Twice $x), (Neg $x)>;\ndef ToSub : Pat<(Twice $x), (Sub $x, $x)>;", TWICE);
    assert_eq!(project.run(&["dialects", "export"]).status, 0);
    ["Toy.td", "lib/Lower.td"].iter().for_each(|name| std::fs::remove_file(project.path(name)).unwrap());
    project.write("mlir-analyzer.toml", TARGET.replace("Lower.td", "ToS*"));
    gives(&project, "toy.sub %arg0, %arg0");

    project.write("mlir-analyzer.toml", TARGET.replace("Lower.td", "wer.td"));
    let ran = project.run(&["check", "a.mlir"]);
    assert!(ran.status == 2 && ran.err.contains("toml:4:13: no rewrite rule is named 'wer.td'"), "{}", ran.err);
}

/// Rules among the ops `toy.o0`, `toy.o1` and so on, all of which are illegal.
fn chain(length: usize, rules: impl Fn(usize) -> String) -> Project {
    let ops: String = (0..=length).map(|n| format!("def O{n} : ToyOp<\"o{n}\", (ins AnyType:$x)>;\n")).collect();
    let project = project(&(0..length).map(rules).collect::<String>(), "%0 = toy.o0 %x : (i32) -> i32");
    project.write("Toy.td", format!("{DIALECT}class Pattern;{OPS}{ops}"));
    let legal = format!("legal = [\"func\", \"toy.o{length}\"]");
    project.write(
        "mlir-analyzer.toml",
        format!("[targets.lower]\n{legal}\nillegal = [\"toy\"]\npatterns = [\"Lower.td\"]"),
    );
    project
}

#[test]
fn a_chain_of_rules_has_a_limit() {
    let next = |n| format!("def : Pat<(O{n} $x), (O{} $x)>;\n", n + 1);
    gives(&chain(100, next), "toy.o100 %arg0");
    reports(&chain(101, next), &["past the limit of 100 patterns"]);
}

#[test]
fn rules_that_grow_or_loop_end_at_a_limit() {
    let doubling = |n| format!("def : Pat<(O{n} $x), (O{0} (O{0} $x, (returnType $x)))>;\n", n + 1);
    reports(&chain(8, doubling), &[]);
    reports(&chain(60, doubling), &["past the limit of 1000000 new ops and values"]);
    let looping = |_| "def : Pat<(O0 $x), (O0 $x)>;\n".to_owned();
    reports(&chain(3, looping), &["failed to legalize operation 'toy.o0'"]);
    reports(&chain(20, looping), &["past the limit of 1000000 new ops and values"]);
}

#[test]
fn what_is_nested_too_deeply_counts_as_native_code() {
    let status = |depth: usize| {
        let result = format!("(Neg {}$x{})", "(Neg ".repeat(depth), ", (returnType $x))".repeat(depth));
        project(&format!("def : Pat<(Twice $x), {result}>;"), TWICE)
            .run(&["preview", "--passes", "lower", "a.mlir"])
            .status
    };
    assert_eq!([status(20), status(40)], [0, 2]);
}
