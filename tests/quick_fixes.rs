//! Quick fixes, hints about unused code, and the refactoring between an op's forms.

use serde_json::{Value, json};

use crate::client::{Client, with_and_without_errors};

/// The text after each action of a kind.
fn outcomes(client: &mut Client, range: Value, kind: &str) -> Vec<String> {
    let actions =
        client.ask_document("codeAction", json!({"range": range, "context": {"diagnostics": [], "only": [kind]}}));
    actions.as_array().unwrap().iter().map(|action| client.text_after(&action["edit"])).collect()
}

fn outcomes_at(client: &mut Client, cursor: usize, kind: &str) -> Vec<String> {
    outcomes(client, json!({"start": client.position(cursor), "end": client.position(cursor)}), kind)
}

/// The first fix of the first diagnostic turns `«wrong|right»` into `right`, with and without a broken function behind.
fn check(fixture: &str) {
    let (before, rest) = fixture.split_once('«').unwrap();
    let (choice, after) = rest.split_once('»').unwrap();
    let (wrong, right) = choice.split_once('|').unwrap();
    for broken in ["", "\nfunc.func @broken() { arith.addi }"] {
        let mut client = Client::editor();
        let found = client.open(&format!("{before}{wrong}{after}{broken}"));
        let first = found.iter().min_by_key(|found| {
            (found["severity"] == 4 && !right.is_empty(), found["range"]["start"]["line"].as_u64())
        });
        let fixed = outcomes(&mut client, first.expect(fixture)["range"].clone(), "quickfix");
        assert_eq!(fixed.first(), Some(&format!("{before}{right}{after}{broken}")), "{found:?}");
    }
}

fn in_function(body: &str) {
    check(&format!("func.func @f(%count: i32, %real: f32) {{\n  {body}\n  return\n}}"));
}

#[test]
fn a_misspelt_name_becomes_the_nearest_one() {
    in_function("%_ = «arith.mull|arith.mulf» %real, %real : f32");
    in_function("%_ = «airth.addi|arith.addi» %count, %count : i32");
    in_function("%_ = «addui_extended|arith.addui_extended» %count, %count : i32");
    in_function("%_ = \"«arith.negg|arith.negf»\"(%real) : (f32) -> f32");
    in_function("%_ = arith.addi %count, «%cuont|%count» : i32");
    in_function("%_ = arith.cmpi «sltt|slt», %count, %count : i32");
    in_function("%_ = \"arith.cmpi\"(%count, %count) {«predicat|predicate» = 0} : (i32, i32) -> i1");
    check("func.func private @helper()\nfunc.func @f() { call «@hepler|@helper»() : () -> () return }");
    check("func.func @f() {\n  cf.br «^exti|^exit»\n^exit:\n  return\n}");
    check("!pair = tuple<i1, i1>\nfunc.func private @f(«!piar|!pair»)");
}

#[test]
fn a_misspelt_optional_attribute_is_fixed_at_the_cursor() {
    with_and_without_errors("%m = memref.alloc() {alig$0ment = 8} : memref<f32>", |client, cursor| {
        assert!(outcomes_at(client, cursor, "quickfix")[0].contains("{alignment = 8}"));
    });
}

#[test]
fn a_mismatched_type_becomes_the_right_one() {
    in_function("%_ = arith.addi %count, %count : «i64|i32»");
    in_function("%_ = builtin.unrealized_conversion_cast %real, %count : f32, «f32|i32» to i1");
    check("func.func @f(%x: i32) -> «i64|i32» {\n  return %x : i32\n}");
    check("func.func @g() -> i8 { %r = call @g() : () -> «i1|i8»\n %c = arith.constant 1 : i8\n return %c : i8 }");
}

#[test]
fn a_missing_terminator_is_added_with_the_values_that_fit() {
    check("func.func @f(%x: i32) -> i32 {\r\n  %y = arith.addi %x, %x : i32 // sum\r\n«|  return %y : i32\r\n»}");
    check("llvm.func @f() {\n  llvm.br ^b\n^b:\n«|  llvm.return\n»}");
    in_function("omp.parallel { omp.barrier«| omp.terminator» }");
    check(
        "func.func @f(%c: i1) {\n  %_ = scf.if %c -> i1 {\n    scf.yield %c : i1\n  } else {\n«|    scf.yield %c : i1\n»  }\n  return\n}",
    );
}

fn hints(found: &[Value]) -> Vec<String> {
    let faded = found.iter().filter(|found| found["tags"] == json!([1]) && found["severity"] == 4);
    faded.map(|found| format!("{} {}", found["range"]["start"]["line"], found["code"].as_str().unwrap())).collect()
}

#[test]
fn unused_code_is_faded_in_editors_that_can() {
    let text = "func.func private @unused() { call @unused() : () -> () return } // @unused
        func.func private @used()
        func.func @f(%m: memref<f32>) {
          %pure = arith.constant 1 : i32
          %_meant = arith.constant 1 : i32
          %read = memref.load %m[] : memref<f32>
          %opaque = my.call @used
          return
        ^dead:
          cf.br ^dead
        }";
    let (mut client, wanted) = (Client::editor(), ["0 unused-symbol", "3 unused-value", "8 unreachable-block"]);
    assert_eq!(hints(&client.open(text)), wanted);
    assert_eq!(hints(&client.replace("%read = memref.load", "%read = memref.load ,")), wanted);
    assert_eq!(hints(&client.replace("@used\n", "@used, @unused, %pure\n")), ["8 unreachable-block"]);
    assert!(Client::start().open(text).iter().all(|found| found["severity"] != 4));
    check("func.func @f() {\n«  %a = arith.constant 1 : i32\n|»  return\n}");
}

#[test]
fn a_large_file_has_hints_only_near_the_latest_edit() {
    let mut client = Client::editor();
    let text: String = (0..5000).map(|n| format!("%v{n} = arith.constant 1 : i32\n")).collect();
    assert!(client.open(&text).len() < 50);
    let found = hints(&client.replace("%v3000", "%edited"));
    assert!(found.len() < 100 && found.contains(&"3000 unused-value".into()), "{found:?}");
}

/// Each form is rewritten into the other.
fn check_forms(around: &str, custom: &str, generic: &str, name: &str) {
    for (from, to) in [(custom, generic), (generic, custom)] {
        let fixture = around.replace("OP", &from.replacen(name, &format!("$0{name}"), 1));
        with_and_without_errors(&fixture, |client, cursor| {
            let (wanted, found) = (around.replace("OP", to), outcomes_at(client, cursor, "refactor"));
            assert!(found.len() == 1 && found[0].starts_with(&wanted), "{found:#?}");
        });
    }
}

#[test]
fn an_op_changes_its_form_and_keeps_names_aliases_and_location() {
    check_forms(
        "!t = i32\nfunc.func @f(%x: !t) {\n  %p:2 = arith.mulsi_extended %x, %x : !t\n  %less = OP loc(\"a\") // why\n  return\n}",
        "arith.cmpi slt, %p#1, %x : !t",
        "\"arith.cmpi\"(%p#1, %x) <{predicate = 2 : i64}> : (!t, !t) -> i1",
        "arith.cmpi",
    );
}

#[test]
fn regions_keep_their_text_and_gain_what_was_implicit() {
    check_forms(
        "func.func @f(%n: index) {\n  OP\n  return\n}",
        "scf.for %i = %n to %n step %n {\n    // above\n    my.op %i {\n      my.inner\n    } // behind\n  }",
        "\"scf.for\"(%n, %n, %n) ({\n  ^bb0(%i: index):\n    // above\n    my.op %i {\n      my.inner\n    } // behind\n    \"scf.yield\"() : () -> ()\n  }) : (index, index, index) -> ()",
        "scf.for",
    );
    with_and_without_errors("$0func.func @f() {\n  return\n}", |client, cursor| {
        assert!(outcomes_at(client, cursor, "refactor")[0].contains("({\n  func.return\n})"));
    });
}

#[test]
fn no_rewrite_is_offered_that_would_lose_something() {
    for fixture in ["%a = $0arith.constant // why\n 1 : i32", "$0func.func @f(%a: i1 loc(\"a\")) { return }"] {
        with_and_without_errors(fixture, |client, cursor| assert!(outcomes_at(client, cursor, "refactor").is_empty()));
    }
}

#[test]
fn the_generic_form_has_the_body_that_a_named_op_implies() {
    let fixture = "%v0, %m = my.make\n$0linalg.fill ins(%v0 : f32) outs(%m : memref<4xf32>)";
    with_and_without_errors(fixture, |client, cursor| {
        let generic = outcomes_at(client, cursor, "refactor").remove(0);
        assert!(generic.contains("({\n^bb0(%v1: f32, %v2: f32):\n  \"linalg.yield\"(%v1)"), "{generic}");
    });
}
