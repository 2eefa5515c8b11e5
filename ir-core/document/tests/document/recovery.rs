//! One mistake gives one error, and the rest of the file is still checked.

use crate::{analyse, errors};

/// Puts `broken` in the middle one of three functions. The last has a mistake of its own, which must be found.
#[track_caller]
fn check(broken: &str, words: &str) {
    let function = |name: &str, line: &str| format!("func.func @{name}(%x: i32, %c: i1) {{\n  {line}\n  return\n}}\n");
    let text =
        function("before", "") + &function("broken", broken) + &function("after", "%z = arith.addi %x, %c : i32");
    let found = errors(&text, &analyse(&text));
    assert!(found.len() == 2 && found[0].1.contains(words) && found[1].1.contains("different type"), "{found:?}");
}

#[test]
fn a_broken_op_still_defines_its_results() {
    check("%a = arith.addi %x %x : i32\n  %b = arith.muli %a, %a : i32", "expected ','");
    check("%a = arith.nothing %x\n  %b = arith.muli %a, %a : i32", "custom op 'arith.nothing' is unknown");
    check(
        "%a:4000000000 = arith.constant 0 : i32\n  %b = arith.muli %a#1, %a#9999 : i32",
        "operation defines 1 results",
    );
}

#[test]
fn a_broken_header_still_binds_its_arguments() {
    check("scf.for %i = %x too %x step %x : i32 {\n    %b = arith.muli %i, %i : i32\n  }", "expected 'to'");
}

#[test]
fn text_left_over_on_a_line_belongs_to_the_op_before_it() {
    check("%a = arith.addi %x, %x : i32 i32", "custom op 'i32' is unknown");
    check("%a = arith.addi %x, %x : i32 {", "expected operation name");
}

#[test]
fn an_open_bracket_or_string_ends_with_its_op() {
    check("%a = func.call @before(%x, %c\n  %b = arith.muli %x, %x : i32", "expected ')'");
    check("cf.assert %c, \"open", "expected '\"' in string literal");
}

#[test]
fn a_missing_brace_ends_at_the_next_function() {
    check("\"func.return\"() : () -> ()\n^more:\n  \"scf.execute_region\"() ({", "expected ')'");
}

#[test]
fn an_undefined_name_is_reported_once() {
    check("%a = arith.addi %no, %no : i32\n  %b = arith.addi %no, %a : i32", "use of undeclared SSA value name");
}

#[test]
fn an_op_of_an_unknown_dialect_is_read_for_its_names() {
    let body = "%a = other.loop %i = %x\n      to %x {\n    %b = arith.addi %i, %i : i64\n    yield %b\n  }\n  other.use %a, %no : !other.t<a // b>";
    check(body, "use of undeclared SSA value name '%no'");
}

#[test]
fn nesting_past_the_limit_is_one_error() {
    let text = "module {\n".repeat(5000) + &"}\n".repeat(5000);
    let found = errors(&text, &analyse(&text));
    assert!(found.len() == 1 && found[0].1.contains("limit"), "{found:?}");
}
