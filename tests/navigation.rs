//! Definition and references.

use crate::client::{Client, split_cursor, with_and_without_errors};

/// `wanted` is the definition, and then each use.
fn expect(client: &mut Client, cursor: usize, wanted: &[&str]) {
    let mut places = |feature| {
        let found = client.ask(feature, cursor);
        found.as_array().into_iter().flatten().map(|place| client.quote(&place["range"])).collect::<Vec<_>>()
    };
    assert_eq!(places("definition"), wanted[..wanted.len().min(1)]);
    assert_eq!(places("references"), wanted);
}

fn check(fixture: &str, wanted: &[&str]) {
    with_and_without_errors(fixture, |client, cursor| expect(client, cursor, wanted));
}

#[test]
fn a_value_is_not_its_namesake_in_another_function() {
    check(
        "func.func @a(%x: i32) -> i32 { return %x : i32 }
         func.func @b(%x: i32) -> i32 {
           %y = arith.addi %x, %$0x : i32
           return %y : i32
         }",
        &["2: %x", "3: %x", "3: %x"],
    );
}

#[test]
fn a_group_of_results_has_the_uses_of_them_all() {
    let uses = "\n\"t.use\"(%r#0) : (i1) -> ()\n\"t.use\"(%r#1) : (i1) -> ()";
    check(&format!("%r$0:2 = \"t.two\"() : () -> (i1, i1){uses}"), &["1: %r", "2: %r", "3: %r"]);
    check(&format!("%r:2 = \"t.two\"() : () -> (i1, i1){}", uses.replace("#1", "#1$0")), &["1: %r", "3: %r"]);
}

#[test]
fn a_block_is_not_its_namesake_in_a_nested_region() {
    check(
        "func.func @f() {
           cf.br ^ne$0xt
         ^next:
           scf.execute_region {
             cf.br ^next
           ^next:
             scf.yield
           }
           cf.br ^next
         }",
        &["3: ^next", "2: ^next", "9: ^next"],
    );
}

#[test]
fn a_symbol_is_found_through_its_table_and_in_quotes() {
    check(
        "module @inner {
           func.func @f$0() { call @\"f\"() : () -> () return }
         }
         func.func private @f() attributes {other = [@inner::@f], own = @f, text = \"@f\"} // @f",
        &["2: @f", "2: @\"f\"", "4: @f"],
    );
}

#[test]
fn a_symbol_in_generic_form_is_defined_by_its_string() {
    check(
        "\"func.func\"() <{function_type = () -> (), sym_name = \"g\", sym_visibility = \"private\"}> ({}) : () -> ()
         func.func @f() { call @$0g() : () -> () return }",
        &["1: \"g\"", "2: @g"],
    );
}

#[test]
fn aliases_are_found_in_types_attributes_and_locations() {
    check("!t = i32\n!tt = tuple<!t>\nfunc.func private @f(tensor<4x!$0t>, !tt)", &["1: !t", "2: !t", "3: !t"]);
    check("func.func private @f() loc(#$0here)\n#here = loc(\"a.py\":1:2)", &["2: #here", "1: #here"]);
}

#[test]
fn names_resolve_inside_opaque_ops() {
    let text = "!n = i8
        func.func @f(%n: i32) {
          my.loop %i to %n calling @f : !n {
            my.use %i
          }
          return
        }";
    check(&text.replace("use %i", "use %$0i"), &["3: %i", "4: %i"]);
    check(&text.replace("to %n", "to %$0n"), &["2: %n", "3: %n"]);
    check(&text.replace("calling @f", "calling @$0f"), &["2: @f", "3: @f"]);
    check(&text.replace(": !n", ": !$0n"), &["1: !n", "3: !n"]);
}

#[test]
fn a_broken_op_keeps_its_results_and_uses() {
    let (text, cursor) =
        split_cursor("func.func @f(%x: i32) -> i32 {\n  %y = arith.addi %$0x %x\n  return %y : i32\n}");
    let mut client = Client::start();
    assert_eq!(client.open(&text).len(), 1);
    expect(&mut client, cursor, &["1: %x", "2: %x", "2: %x"]);
    expect(&mut client, text.rfind("%y").unwrap(), &["2: %y", "3: %y"]);
}

#[test]
fn sections_know_nothing_of_each_other() {
    check("!t = i1\n// -----\n!t = i8\nfunc.func private @f(!$0t)\n// -----\n!t = i1", &["3: !t", "4: !t"]);
}

#[test]
fn a_name_in_a_comment_leads_nowhere() {
    check("func.func private @f() // @$0f", &[]);
}

#[test]
fn every_use_is_found_in_a_text_of_many_chunks() {
    let mut client = Client::start();
    client.open(&format!("!wide_name = i8\n{}", "\"t.op\"() {t = !wide_name} : () -> ()\n".repeat(2000)));
    assert_eq!(client.ask("references", 1).as_array().unwrap().len(), 2001);
}

#[test]
fn names_are_told_from_strings_and_comments_far_into_a_line() {
    let filler = "0\\\"// ".repeat(3000);
    let text = format!("!$0t = i8\n\"t.op\"() {{a = \"{filler} !t\", b = !t}} : () -> () // {filler} !t");
    check(&text, &["1: !t", "2: !t"]);
}
