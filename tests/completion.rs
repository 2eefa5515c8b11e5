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
        assert_eq!((&item["textEdit"]["newText"], &item["detail"]), (&"%value".into(), &"i32".into()));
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
