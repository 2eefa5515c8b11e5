//! Completion.

use crate::client::{Client, split_cursor, with_and_without_errors};

fn labels(client: &mut Client, cursor: usize) -> Vec<String> {
    let list = client.ask("completion", cursor);
    list["items"].as_array().into_iter().flatten().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
}

/// What is offered in a text that is being typed, and so has errors.
fn offered(fixture: &str) -> Vec<String> {
    let (text, cursor) = split_cursor(fixture);
    let mut client = Client::start();
    client.open(&text);
    labels(&mut client, cursor)
}

fn in_function(line: &str) -> Vec<String> {
    offered(&format!("func.func @f(%x: i32) {{\n  %one = arith.constant 1 : i32\n  {line}\n  return\n}}"))
}

#[test]
fn op_names_come_by_dialect() {
    assert_eq!(in_function("%y = ari$0"), ["arith"]);
    assert_eq!(in_function("%y = arith.add$0"), ["arith.addf", "arith.addi", "arith.addui_extended"]);
    assert_eq!(in_function("%y = \"arith.addi$0"), ["arith.addi"]);
    assert_eq!(in_function("call$0"), ["call", "call_indirect"]);
}

#[test]
fn an_item_replaces_the_whole_word_around_the_cursor() {
    with_and_without_errors("func.func @f(%value: i32) -> i32 { return %va$0lue : i32 }", |client, cursor| {
        let item = client.ask("completion", cursor)["items"][0].clone();
        assert_eq!((&item["textEdit"]["newText"], &item["detail"]), (&"%value".into(), &"arg #0: i32".into()));
        assert_eq!(client.quote(&item["textEdit"]["range"]), "1: %value");
    });
}

#[test]
fn values_in_scope_come_nearest_first() {
    let fixture = "func.func @other(%elsewhere: i1) { return }
        func.func @f(%c: i1) {
          %before = arith.constant 1 : i32
          scf.if %c {
            %hidden = arith.constant 2 : i32
          }
          scf.if %c {
            %near = arith.constant 3 : i32
            %own = arith.addi %$0near, %near : i32
            %after = arith.constant 4 : i32
          }
          return
        }";
    let wanted = ["%near", "%before", "%c"];
    with_and_without_errors(fixture, |client, cursor| assert_eq!(labels(client, cursor), wanted));
    assert_eq!(offered(&fixture.replace("%$0near, %near : i32", "%$0")), wanted);
}

#[test]
fn an_opaque_op_offers_the_names_in_its_header() {
    assert_eq!(in_function("my.loop %index {\n my.use %i$0\n }"), ["%index"]);
}

#[test]
fn a_long_function_gives_a_short_list_that_still_reaches_its_top() {
    let body: String = (0..6000).map(|n| format!("  %v{n} = arith.addi %x, %x : i32\n")).collect();
    let mut client = Client::start();
    client
        .open(&format!("func.func @f(%x: i32) {{\n  %top = arith.constant 1 : i32\n{body}  my.use %top\n return\n}}"));
    let cursor = client.text.rfind("%top").unwrap();
    let near = labels(&mut client, cursor + 1);
    assert_eq!((near.len(), near[0].as_str()), (100, "%v5999"));
    assert_eq!(labels(&mut client, cursor + 2), ["%top"]);
}

#[test]
fn blocks_leave_out_the_entry() {
    assert_eq!(offered("func.func @f() {\n^entry:\n  cf.br ^$0\n^exit:\n  return\n}"), ["^exit"]);
}

#[test]
fn symbols_come_from_the_table_in_question() {
    let around = "module @m { func.func private @inside() }\nfunc.func private @\"a b\"()\n";
    assert_eq!(offered(&format!("{around}func.func @f() {{\n  call @$0\n}}")), ["@m", "@\"a b\"", "@f"]);
    assert_eq!(offered(&format!("{around}func.func @f() {{\n  my.launch @m::@$0\n}}")), ["@inside"]);
}

#[test]
fn aliases_and_types() {
    let aliases = "!pair = tuple<i1, i1>\n#pairs = 2\n";
    assert_eq!(offered(&format!("{aliases}func.func private @f(!pa$0)")), ["!pair"]);
    assert_eq!(offered(&format!("{aliases}func.func private @f() attributes {{a = #pa$0}}")), ["#pairs"]);
    assert_eq!(offered("func.func private @f(!llvm.pt$0)"), ["!llvm.ptr"]);
    assert_eq!(in_function("%y = arith.addi %x, %x : ind$0"), ["index"]);
    assert_eq!(offered("func.func private @f(tensor<4x?x8xbf$0>)"), ["bf16"]);
}

#[test]
fn comments_and_strings_get_nothing() {
    assert!(in_function("// %$0").is_empty());
    assert!(in_function("cf.assert %x, \"%$0\"").is_empty());
}

#[test]
fn an_op_comes_with_a_snippet_if_nothing_follows_it() {
    let inserted = |client: &mut Client, line: &str| {
        let (text, cursor) = split_cursor(&format!("func.func @f() {{\n  {line}\n  return\n}}"));
        client.open(&text);
        client.ask("completion", cursor)["items"][0]["textEdit"]["newText"].as_str().unwrap().to_owned()
    };
    let mut client = Client::editor();
    assert_eq!(inserted(&mut client, "%y = arith.addi$0"), "arith.addi ${1:%lhs}, ${2:%rhs} : ${3:type}");
    assert!(inserted(&mut client, "%y = arith.cmpi$0").starts_with("arith.cmpi ${1|eq,ne,slt,"));
    assert_eq!(inserted(&mut client, "scf.if$0"), "scf.if ${1:%condition} {\n\t$2\n}");
    assert_eq!(inserted(&mut client, "call$0"), "call ${1:@callee}(${2:%operands}) : (${3:inputs}) -> ${4:result}");
    assert_eq!(inserted(&mut client, "%y = arith.addi$0 %a, %b : i32"), "arith.addi");
    assert_eq!(inserted(&mut Client::start(), "%y = arith.addi$0"), "arith.addi");
}

#[test]
fn values_of_the_wanted_type_come_first() {
    let head = "func.func private @g(f32)\nfunc.func @f(%real: f32, %m: memref<f32>, %n: i64) -> i64 {\n  %near = arith.constant 1 : i32\n  ";
    let first = |line: &str| offered(&format!("{head}{line}\n}}")).remove(0);
    assert_eq!(first("%y = arith.addf %$0"), "%real");
    assert_eq!(first("%y = arith.addi %n, %$0"), "%n");
    assert_eq!(first("%y = memref.load $0"), "%m");
    assert_eq!(first("call @g(%$0"), "%real");
    assert_eq!(first("return %$0"), "%n");
    assert_eq!(first("my.op %$0 : memref<f32>"), "%m");
    with_and_without_errors(&format!("{head}return %$0n : i64\n}}"), |client, cursor| {
        assert_eq!(labels(client, cursor)[..2], ["%n", "%near"]);
    });
}

#[test]
fn the_form_says_which_keywords_and_cases_may_follow() {
    assert_eq!(in_function("%y = arith.cmpi s$0"), ["slt", "sle", "sgt", "sge"]);
    assert_eq!(in_function("%y = arith.addi %x, %x $0"), ["overflow"]);
    assert_eq!(in_function("%y = arith.addi %x, %x overflow<nsw, nu$0"), ["nuw"]);
    assert_eq!(in_function("scf.for %i = %x to %x $0"), ["step"]);
    assert_eq!(in_function("omp.parallel if(%x) proc_bind(cl$0"), ["close"]);
    assert_eq!(in_function("omp.parallel if(%x) num$0"), ["num_threads"]);
    assert_eq!(in_function("my.op {a = #arith.fastmath<nn$0"), ["nnan"]);
    with_and_without_errors("func.func $0private @f()", |client, cursor| {
        assert_eq!(labels(client, cursor), ["public", "private", "nested"]);
    });
}

#[test]
fn a_dictionary_offers_the_attributes_that_are_left() {
    with_and_without_errors("%m = memref.alloc() {$0} : memref<f32>", |client, cursor| {
        assert_eq!(labels(client, cursor), ["alignment"]);
    });
    assert_eq!(in_function("%y = \"arith.cmpi\"(%x, %x) <{p$0"), ["predicate"]);
    assert_eq!(offered("#a = affine_$0"), ["affine_map", "affine_set"]);
}

#[test]
fn an_open_bracket_behind_the_cursor_is_no_obstacle() {
    assert_eq!(in_function("%y = math.floor %o$0 : tensor<"), ["%one"]);
}

#[test]
fn the_types_of_the_operands_come_first() {
    assert_eq!(offered("func.func @f(%m: memref<4xf32>) {\n  memref.dealloc %m : $0\n}")[0], "memref<4xf32>");
}
