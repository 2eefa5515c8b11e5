//! One mistake gives one error, and the rest of the file is still checked.

use crate::{analyse, errors, line_of};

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

/// Each line that ends in `// words` must have an error with them, and no other line any. The first error's last note
/// must be on the line that starts with `spot`.
#[track_caller]
fn check_braces(text: &str, spot: Option<&str>) {
    let analysis = analyse(text);
    let found = errors(text, &analysis);
    let wanted: Vec<_> =
        (1..).zip(text.lines()).filter_map(|(at, line)| Some((at, line.split_once("// ")?.1))).collect();
    let fits = |(found, wanted): (&(usize, String), &(usize, &str))| found.0 == wanted.0 && found.1.contains(wanted.1);
    assert!(found.len() == wanted.len() && found.iter().zip(&wanted).all(fits), "{found:?}");
    if let Some(spot) = spot {
        let note = analysis.diagnostics()[0].notes.last().and_then(|note| note.range).unwrap();
        assert_eq!(line_of(text, note.start), line_of(text, text.find(spot).unwrap() as u32));
    }
}

#[test]
fn a_missing_closing_brace_is_shown_where_it_belongs_and_where_mlir_stops() {
    let text = "\
func.func @a(%x: i32) {
  return // or '}' to close the region
func.func @b(%y: i32) {
  %0 = arith.addf %y, %y : i32 // floating-point-like
  return
}
func.func @c(%x: i32) { // region entry argument '%x' is already in use
  return
}";
    check_braces(text, None);
}

#[test]
fn a_missing_brace_leaves_the_aliases_behind_it_defined() {
    let text = "\
module {
  func.func @a() {
    return loc(#here)
} // or '}' to close the region
#here = loc(unknown)
func.func @b(%y: i32) {
  %0 = arith.addf %y, %y : i32 loc(#here) // floating-point-like
  return
}";
    check_braces(text, None);
}

#[test]
fn a_missing_brace_in_a_function_is_one_error() {
    let text = "\
func.func @a(%x: i32, %c: i1) {
  scf.if %c {
    %0 = arith.addi %x, %x : i32
  %1 = arith.muli %x, %x : i32
  return // custom op 'return'
}
func.func @b(%y: i32) {
  %0 = arith.addf %y, %y : i32 // floating-point-like
  return
}";
    check_braces(text, Some("%1"));
}

#[test]
fn a_missing_brace_before_the_rest_of_an_op_is_one_error() {
    let text = "\
func.func @a(%x: i32) {
  %0 = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %x : i32
  %1 = arith.muli %x, %x : i32
  func.return
} // expected ':'
func.func @b(%x: i32) {
  return
}";
    check_braces(text, Some("%1"));
}

#[test]
fn a_missing_opening_brace_spoils_one_function() {
    let text = "\
module {
  func.func @a(%x: i32) -> i32
    %0 = arith.addi %x, %x : i32
    return %0 : i32 // custom op 'return' is unknown
  }
  func.func @b(%y: i32) {
    %1 = arith.addf %y, %y : i32 // floating-point-like
    return
  }
}";
    check_braces(text, Some("%0"));
}

#[test]
fn a_stray_brace_is_shown_where_it_is_and_where_mlir_stops() {
    let text = "\
func.func @a(%x: i32) {
  %0 = arith.addi %x, %x : i32
    %1 = arith.addi %0, %i : i32
    scf.yield %1 : i32
  } // unexpected '}'
  return // custom op 'return' is unknown (tried 'builtin.return' as well)
}";
    check_braces(text, Some("%1"));
}

#[test]
fn a_wrong_type_in_a_definition_is_one_error() {
    check(
        "%a = arith.constant 1 : i8\n  %b = arith.addi %a, %x : i32\n  %d = arith.muli %a, %b : i32",
        "different type",
    );
    check("%x = arith.constant 1 : i8\n  %b = arith.addi %x, %x : i32", "redefinition");
}

#[test]
fn an_op_cut_off_behind_its_region_is_one_error() {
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
