//! Signature help.

use crate::client::{Client, split_cursor, with_and_without_errors};

const HEAD: &str = "func.func @f(%x: i32, %m: memref<4xi32>, %i: index) {\n  ";

/// The label, and its active parameter.
fn shown(client: &mut Client, cursor: usize) -> (String, String) {
    let help = client.ask("signatureHelp", cursor);
    let (signature, active) = (&help["signatures"][0], help["activeParameter"].as_u64().unwrap_or(0) as usize);
    [&signature["label"], &signature["parameters"][active]["label"]]
        .map(|it| it.as_str().unwrap_or("").to_owned())
        .into()
}

fn active(line: &str) -> String {
    let ((text, cursor), mut client) = (split_cursor(&format!("{HEAD}{line}\n  return\n}}")), Client::start());
    client.open(&text);
    shown(&mut client, cursor).1
}

#[test]
fn the_form_of_the_op_is_shown() {
    with_and_without_errors(
        &format!("{HEAD}memref.store %x, %$0m[%i] : memref<4xi32>\n  return\n}}"),
        |client, cursor| {
            let label = "memref.store %value, %memref[%indices...] {attributes} : type(memref)";
            assert_eq!(shown(client, cursor), (label.into(), "%memref".into()));
        },
    );
}

#[test]
fn the_active_part_follows_the_typing() {
    assert_eq!(active("%y = arith.cmpi $0"), "$predicate");
    assert_eq!(active("%y = arith.cmpi slt, %x, $0"), "%rhs");
    assert_eq!(active("%y = arith.cmpi slt, %x, %x : $0"), "type(lhs)");
    assert_eq!(active("memref.store %x, %m[%i, $0"), "%indices...");
    assert_eq!(active("%y = memref.subview %m$0"), "%source");
    assert_eq!(active("%y = memref.subview %m[$0"), "[offsets]");
    assert_eq!(active("scf.for %j = %i to $0"), "%upperBound");
    assert_eq!(active("%y = \"arith.addi\"(%x, $0"), "%rhs");
}

#[test]
fn no_part_is_marked_where_none_is_being_written() {
    assert_eq!(active("%y = arith.cmpi slt $0"), "");
}
