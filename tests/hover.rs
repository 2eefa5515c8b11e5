//! Hover.

use crate::client::{Client, with_and_without_errors};

fn shown(client: &mut Client, cursor: usize) -> String {
    client.ask("hover", cursor)["contents"]["value"].as_str().expect("a hover").to_owned()
}

fn check(fixture: &str, parts: &[&str]) {
    with_and_without_errors(fixture, |client, cursor| {
        let text = shown(client, cursor);
        parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
    });
}

const FUNCTION: &str = "func.func @f(%x: i32) -> i1 {\n  %less = arith.cmpi slt, %x, %x : i32\n  return %less : i1\n}";

#[test]
fn an_op_shows_its_signature_and_traits() {
    check(
        &FUNCTION.replace("cmpi", "cm$0pi"),
        &["arith.cmpi : (i32, i32) -> i1", "Operands: lhs (", "Attributes: predicate (", "SameTypeOperands"],
    );
}

#[test]
fn a_value_shows_its_type_and_definition() {
    check(&FUNCTION.replace("return %less", "return %le$0ss"), &["%less: i1", "Result of arith.cmpi, on line 2."]);
    check(&FUNCTION.replace("slt, %x", "slt, %$0x"), &["%x: i32", "Argument 0 of func.func, on line 1."]);
}

#[test]
fn symbols_aliases_and_blocks_show_their_definitions() {
    check(&format!("{FUNCTION}\nfunc.func private @g() attributes {{f = @$0f}}"), &["\nfunc.func @f(%x: i32) -> i1\n"]);
    check("!pair = tuple<i1, f32>\nfunc.func private @f(!pa$0ir)", &["!pair = tuple<i1, f32>", "line 1"]);
    check("func.func @f(%x: i8) {\n cf.br ^$0b(%x : i8)\n^b(%y: i8):\n return\n}", &["^b(%y: i8)"]);
}

#[test]
fn what_an_opaque_op_defines_has_no_type() {
    check("%a = my.make\nmy.use %$0a", &["%a: ?", "Result of my.make"]);
    check("%a = my.m$0ake", &["No loaded dialect defines this op."]);
}

#[test]
fn users_text_cannot_become_markup() {
    check("#$0a = \"``` [x](y)\"", &["````mlir\n#a = \"``` [x](y)\"\n````"]);
    check("%$0a = \"t.[x](y)<b>\"() : () -> i1", &["Result of t.\\[x\\](y)\\<b\\>"]);
}

#[test]
fn a_type_that_doubles_sixty_times_is_cut_short() {
    let aliases: String = (0..60).map(|n| format!("!a{} = tuple<!a{n}, !a{n}>\n", n + 1)).collect();
    let mut client = Client::start();
    client.open(&format!("!a0 = i8\n{aliases}%big = builtin.unrealized_conversion_cast to !a60"));
    let cursor = client.text.find("%big").unwrap();
    let text = shown(&mut client, cursor);
    assert!(text.contains("%big: tuple<tuple<") && text.len() < 1200, "{text}");
}

#[test]
fn an_op_shows_its_generic_form() {
    check(&FUNCTION.replace("cmpi", "cm$0pi"), &["\"arith.cmpi\"(%x, %x) <{predicate = 2 : i64}> : (i32, i32) -> i1"]);
    check(&FUNCTION.replace("@f", "@$0f"), &["sym_name = \"f\"}> ({...})", "A public symbol"]);
}

#[test]
fn a_block_shows_its_edges() {
    check(
        "func.func @f() {\n cf.br ^$0b\n^b:\n cf.br ^b\n}",
        &["Block 1 of func.func", "Predecessors: the entry block, ^b"],
    );
}

#[test]
fn an_alias_is_expanded() {
    check("!e = f32\n!$0t = tensor<4x!e>", &["!t = tensor<4x!e>", "tensor<4xf32>"]);
}

#[test]
fn a_dense_constant_is_summed_up() {
    let parts = ["4 elements of i16, 8 B in all.", "Minimum: -3, maximum: 7, zeros: 2."];
    check("%a = arith.constant den$0se<[[0, -3], [7, 0]]> : tensor<2x2xi16>", &parts);
    check("\"t.op\"() {a = dense<1> : tensor<2xi8>, b = dense<2.$05> : tensor<9xf32>} : () -> ()", &["All are 2.5"]);
    let weights = "00".repeat(1 << 16);
    check(
        &format!("%a = arith.constant dense<\"0x01{weights}$0\"> : tensor<65537xi8>"),
        &["65537 elements of i8, 64.0 KiB"],
    );
}
