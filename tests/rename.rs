//! Rename and highlights.

use serde_json::json;

use crate::client::{Client, split_cursor, with_and_without_errors};

fn renamed(client: &mut Client, cursor: usize, name: &str) -> Result<String, String> {
    let params = json!({"textDocument": {"uri": client.uri}, "position": client.position(cursor), "newName": name});
    let response = client.try_request("textDocument/rename", params);
    match response["error"]["message"].as_str() {
        Some(reason) => Err(reason.to_owned()),
        None => Ok(client.text_after(&response["result"])),
    }
}

/// `old` is spelled `OLD` wherever the rename must reach.
fn check(fixture: &str, old: &str, typed: &str, new: &str) {
    let wanted = split_cursor(fixture).0.replace("OLD", new);
    with_and_without_errors(&fixture.replace("OLD", old), |client, cursor| {
        assert_eq!(renamed(client, cursor, typed).unwrap()[..wanted.len()], wanted);
    });
}

fn check_refused(fixture: &str, name: &str, reason: &str) {
    with_and_without_errors(fixture, |client, cursor| {
        let refusal = renamed(client, cursor, name).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    });
}

#[test]
fn a_value_is_renamed_with_or_without_its_sigil() {
    let fixture = "func.func @a(%x: i1) { return }\nfunc.func @b(%$0OLD: i1) -> i1 { my.use %OLD\n return %OLD : i1 }";
    check(fixture, "x", "flag", "flag");
    check(fixture, "x", "%flag", "flag");
    check("%OLD:2 = my.two\nmy.use %OLD#0, %$0OLD#1", "r", "pair", "pair");
    check("my.loop %OLD {\n my.use %$0OLD\n}", "i", "j", "j");
}

#[test]
fn a_value_is_renamed_in_a_region_whose_arguments_take_its_name() {
    let fixture = "%OLD:2 = my.two\n%e = emitc.expression %OLD#1 : (i32) -> i32 {\n \
                   %m = mul %OLD#1, %OLD#1 : (i32, i32) -> i32\n yield %m : i32\n}";
    check(&fixture.replacen("%OLD", "%$0OLD", 1), "r", "pair", "pair");
    check(&fixture.replacen("mul %", "mul %$0", 1), "r", "pair", "pair");
}

#[test]
fn blocks_symbols_and_aliases_are_renamed() {
    check("func.func @f() {\n cf.br ^$0OLD\n^OLD:\n return\n}", "next", "done", "done");
    check("module @m { func.func private @$0OLD() }\nmy.op {a = @m::@OLD, b = @f}", "f", "g", "g");
    check("#a = @OLD\nmodule { func.func private @$0OLD() }", "f", "a b", "\"a b\"");
    check(
        "\"func.func\"() <{function_type = () -> (), sym_name = \"$0OLD\", sym_visibility = \"private\"}> ({}) : () -> ()\nmy.op {a = @OLD}",
        "f",
        "@g",
        "g",
    );
    check("!OLD = i8\nfunc.func private @f(tensor<4x!$0OLD>)", "t", "byte", "byte");
}

const NESTED: &str = "func.func @f(%c: i1) {
      %early = arith.constant 1 : i32
      scf.if %c {
        %inner = arith.constant 2 : i32
      }
      %late = arith.constant 3 : i32
      return
    }";

#[test]
fn a_clash_is_refused() {
    check_refused(&NESTED.replace("%inner", "%$0inner"), "early", "'%early' is already defined on line 2");
    check_refused(&NESTED.replace("%early", "%$0early"), "inner", "line 4");
    check_refused(&NESTED.replace("%early", "%$0early"), "late", "line 6");
    check_refused(&NESTED.replace("%late", "%$0late"), "c", "line 1");
    check_refused("func.func @f() {\n cf.br ^$0a\n^a:\n cf.br ^b\n^b:\n return\n}", "b", "line 5");
    check_refused("func.func private @$0f()\nfunc.func private @g()", "g", "line 2");
    check_refused("#$0a = 1\n#b = 2", "b", "line 2");
}

#[test]
fn a_name_whose_scope_has_ended_is_free() {
    check(&NESTED.replace("%late", "%$0OLD"), "late", "inner", "inner");
}

#[test]
fn what_is_no_name_is_refused() {
    check_refused(&NESTED.replace("%late", "%$0late"), "1st", "not a valid name");
    check_refused("#$0a = 1", "my.name", "reserved");
    check_refused(&NESTED.replace("scf.if", "scf.$0if"), "x", "can be renamed");
}

#[test]
fn prepare_gives_the_name() {
    with_and_without_errors(&NESTED.replace("if %c", "if %$0c"), |client, cursor| {
        let range = client.ask("prepareRename", cursor);
        assert_eq!(client.quote(&range), "3: %c");
    });
}

#[test]
fn highlights_tell_the_definition_from_the_uses() {
    with_and_without_errors(&NESTED.replace("if %c", "if %$0c"), |client, cursor| {
        let found = client.ask("documentHighlight", cursor);
        let found: Vec<_> =
            found.as_array().unwrap().iter().map(|it| (client.quote(&it["range"]), it["kind"].clone())).collect();
        assert_eq!(found, [("1: %c".into(), json!(3)), ("3: %c".into(), json!(2))]);
    });
}

#[test]
fn highlights_stay_near_the_cursor() {
    let mut client = Client::start();
    client.open(&format!("%a = my.make\n{}", "my.use %a\n".repeat(5000)));
    assert_eq!(client.ask("documentHighlight", 1).as_array().unwrap().len(), 101);
}
