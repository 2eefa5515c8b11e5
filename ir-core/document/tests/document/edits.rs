//! What edits cost. Each is also compared with a fresh analysis.

use document::{Document, Work};
use ir::TextRange;

use crate::state::{assert_equals_fresh, describe, open};
use crate::{analyse, errors};

/// Replaces the first `old` and returns the work.
#[track_caller]
pub fn replace(document: &mut Document, old: &str, new: &str) -> Work {
    let at = document.text().to_string().find(old).unwrap();
    let kept = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let tail = old[kept..].bytes().rev().zip(new[kept..].bytes().rev()).take_while(|(a, b)| a == b).count();
    let work =
        document.edit(TextRange::new((at + kept) as u32, (at + old.len() - tail) as u32), &new[kept..new.len() - tail]);
    assert_equals_fresh(document, &|| format!("{old:?} to {new:?}"));
    work
}

/// The edit brings `error_count` errors, its undo clears them, and neither parses or checks more than a few ops.
#[track_caller]
fn check_is_local(text: &str, old: &str, new: &str, error_count: usize) {
    let mut document = open(text);
    for (old, new, error_count) in [(old, new, error_count), (new, old, 0)] {
        let work = replace(&mut document, old, new);
        let errors = errors(&document.text().to_string(), document.analysis());
        assert_eq!(errors.len(), error_count, "{errors:?}");
        assert!(work.sections_rebuilt == 0 && work.ops_parsed <= 30, "{work:?}");
        assert!(work.ops_checked <= 30 && work.names_resolved <= 50, "{work:?}");
    }
}

fn function(n: usize) -> String {
    format!(
        "  func.func @f{n}(%a: i32) -> i32 {{\n    %v{n} = arith.addi %a, %a : i32\n    %r = func.call @leaf(%v{n}) : (i32) -> i32\n    return %r : i32\n  }}\n"
    )
}

fn many_functions(count: usize) -> String {
    format!("module {{\n  func.func private @leaf(i32) -> i32\n{}}}\n", (0..count).map(function).collect::<String>())
}

fn one_function() -> String {
    let ops: String = (1..1000).map(|n| format!("  %{n} = arith.addi %{}, %0 : i32 loc(#l{n})\n", n - 1)).collect();
    let aliases: String = (1..1000).map(|n| format!("#l{n} = loc(\"model.py\":{n}:1)\n")).collect();
    format!("func.func @main(%0: i32) {{\n{ops}  return\n}}\n{aliases}")
}

#[test]
fn editing_a_body_spares_the_other_functions() {
    let text = many_functions(300);
    check_is_local(&text, "%v7 = arith.addi %a, %a", "%v7 = arith.addi %a %a", 1);
    check_is_local(&text, "%v7 = arith.addi", "%v7 = arith.addf", 1);
    check_is_local(&text, "%v7 =", "%v7x =", 1);
    check_is_local(&text, "@f7(%a: i32) -> i32", "@f7(%a: i32) -> i64", 1);
    check_is_local(&text, "module", "\nmodule", 0);
}

#[test]
fn an_unbalanced_brace_or_open_string_spoils_one_function() {
    let text = many_functions(300);
    check_is_local(&text, "    %v7 =", "    {%v7 =", 1);
    check_is_local(&text, "    %v7 =", "    \"%v7 =", 2);
    // These two are shown at the brace, and where MLIR stops.
    check_is_local(&text, "  }\n  func.func @f8", "  \n  func.func @f8", 2);
    check_is_local(&text, "    %r = func.call @leaf(%v7)", "    }\n    %r = func.call @leaf(%v7)", 2);
}

#[test]
fn editing_a_huge_function_spares_the_rest_of_it() {
    let text = one_function();
    check_is_local(&text, "%500 = arith.addi", "%500 = arith.addf", 1);
    check_is_local(&text, "%500 =", "%other =", 1);
    check_is_local(&text, "  %500 =", "  %new = arith.muli %1, %2 : i32\n  %500 =", 0);
    check_is_local(&text, "%499, %0", "%499, %777", 1);
}

/// One function of 1,000 ops in a module, with the body of a loop between `open` and `close`.
fn long_body(open: &str, close: &str) -> String {
    let ops: String = (1..1000).map(|n| format!("    %{n} = arith.addi %{}, %k : i32 loc(#l{n})\n", n - 1)).collect();
    let aliases: String = (1..1000).map(|n| format!("#l{n} = loc(\"model.py\":{n}:1)\n")).collect();
    let header =
        "func.func @main(%0: i32, %n: index) {\n    %k = arith.constant 1 : i32\n    %j = arith.constant 2 : i32";
    format!("module {{\n  {header}\n{open}{ops}{close}    return\n  }}\n}}\n{aliases}")
}

#[test]
fn editing_a_header_keeps_the_body() {
    let text = long_body("", "");
    check_is_local(&text, "@main(", "@other(", 0);
    check_is_local(&text, "@main(", "@main(%extra: i32, ", 0);
    check_is_local(&text, "(%0: i32", "(%0: i64", 1);
    check_is_local(&text, "(%0: i32", "(%first: i32", 1);
    check_is_local(&text, "index) {", "index) -> i32 {", 1);
    check_is_local(&text, "index) {", "index) attributes {a} {", 0);
    check_is_local(&text, "module {", "module @named {", 0);
    check_is_local(&text, "  }\n}", "  } loc(#l1)\n}", 0);
    let text = long_body("    scf.for %i = %n to %n step %n {\n", "    }\n");
    check_is_local(&text, "%i = %n", "%m = %n", 0);
    check_is_local(&text, "to %n", "to %0", 1);
    check_is_local(&text, "scf.for", "%r = scf.for", 1);
    check_is_local(&text, "return", "func.return", 0);
}

#[test]
fn editing_a_header_keeps_all_the_blocks() {
    let blocks: String = (0..500).map(|n| format!("^b{n}(%v{n}: i32):\n  cf.br ^b{}(%v{n} : i32)\n", n + 1)).collect();
    let text = format!("func.func @f(%a: i32) {{\n  cf.br ^b0(%a : i32)\n{blocks}^b500(%z: i32):\n  return\n}}\n");
    check_is_local(&text, "@f(", "@f(%extra: i32, ", 0);
    check_is_local(&text, "return\n}", "return\n", 1);
}

#[test]
fn each_keystroke_in_a_header_keeps_the_body() {
    let text = long_body("    scf.for %i = %n to %n step %n {\n", "    }\n");
    for (behind, typed) in
        [("@main(", "%x: tensor<4xf32> {a.b}, "), ("index) ", "attributes {a = 1} "), ("step %n ", ": index ")]
    {
        let (mut document, at) = (open(&text), text.find(behind).unwrap() + behind.len());
        for index in 0..typed.len() {
            let work = document.edit(TextRange::empty((at + index) as u32), &typed[index..=index]);
            assert_equals_fresh(&document, &|| typed[..=index].to_owned());
            // An open dictionary takes the body's `{` for its own, so the ops are in another place.
            let is_open = typed[..=index].matches('{').count() > typed[..=index].matches('}').count();
            assert!(
                is_open || work.ops_parsed <= 20 || typed[index..].starts_with('}'),
                "{work:?} at {index} of {typed}"
            );
        }
    }
}

#[test]
fn a_closing_brace_comes_and_goes_without_the_body() {
    check_is_local(&long_body("", ""), "  }\n}", "  \n}", 1);
    check_is_local(&long_body("", ""), "}\n#l1", "\n#l1", 1);
    check_is_local(
        &long_body("    scf.for %i = %n to %n step %n {\n", "    }\n"),
        "    }\n    ret",
        "    \n    ret",
        1,
    );
}

#[test]
fn a_body_stays_cheap_to_edit_while_the_text_around_it_is_broken() {
    for (old, new) in [("@main(", "@main(%x "), ("  }\n}\n", "")] {
        let mut document = open(&long_body("", "").replace(old, new));
        let work = replace(&mut document, "%500 = arith.addi", "%500 = arith.muli");
        assert!(work.ops_parsed <= 2 && work.ops_checked <= 10, "{work:?}");
    }
}

#[test]
fn an_edit_that_changes_most_of_a_file_is_not_followed_first() {
    let mut document = open(&long_body("", ""));
    let work = replace(&mut document, "func.func @main", "func.fun @main");
    assert!(work.sections_rebuilt == 1 && work.ops_parsed < 2500, "{work:?}");
}

#[test]
fn an_edit_spares_the_findings_elsewhere() {
    let mut document = open(&many_functions(300).replace("arith.addi", "arith.addf"));
    let work = replace(&mut document, "%v7 = arith.addf", "%v7 =   arith.addi");
    assert_eq!(document.analysis().diagnostics().len(), 299);
    assert!(work.ops_checked <= 10, "{work:?}");
}

#[test]
fn editing_an_alias_spares_the_other_aliases() {
    let text = one_function();
    check_is_local(&text, "\"model.py\":500:", "\"other.py\":500:", 0);
    check_is_local(&text, "#l500 =", "#gone =", 1);
}

#[test]
fn a_changed_alias_reparses_its_users_only() {
    let user = "func.func @user(%a: i32) {\n  %b = arith.addi %a, %a : !word\n  return\n}\n";
    check_is_local(&format!("!base = i32\n!word = !base\n{}{user}", many_functions(300)), "= i32", "= i64", 1);
}

#[test]
fn an_alias_that_most_of_a_file_uses_starts_it_afresh() {
    let mut document = open(&format!("!word = i16\n{}", many_functions(300).replace("i32", "!word")));
    assert_eq!(replace(&mut document, "i16", "i64").sections_rebuilt, 1);
}

#[test]
fn a_type_that_is_only_looked_up_still_follows_its_aliases_and_declarations() {
    let declare = |ty: &str| (0..3).map(|n| format!("func.func private @f{n}({ty})\n")).collect::<String>();
    let mut document = open(&format!("!word = i32\n{}", declare("tuple<complex<!word>>")));
    replace(&mut document, "i32", "none");
    assert_eq!(document.analysis().diagnostics().len(), 3);

    let mut document = open(&declare("tuple<!llvm.struct<\"pair\", (i8, i8)>>"));
    replace(&mut document, "i8)>>)\nfunc.func private @f2", "i16)>>)\nfunc.func private @f2");
    assert_eq!(document.analysis().diagnostics().len(), 1);
}

#[test]
fn a_changed_signature_rechecks_the_callers_without_parsing_them() {
    let mut document = open(&many_functions(300));
    let work = replace(&mut document, "@leaf(i32)", "@leaf(i64)");
    assert_eq!(document.analysis().diagnostics().len(), 300);
    assert!(work.ops_parsed <= 2 && work.ops_checked < 320, "{work:?}");
}

#[test]
fn rare_ops_follow_an_edit_in_the_middle_of_a_file() {
    let sparse = "\"demo.a\"() : () -> ()\n\"demo.b\"() {a = sparse<> : tensor<4xf32>} : () -> ()\n";
    replace(&mut open(sparse), "4xf32", "8xf32");
    let expression = "func.func @f(%a: i32) {\n  %0 = emitc.expression %a : (i32) -> i32 {\n    yield %a : i32\n";
    replace(&mut open(expression), "    yield", "func.func @g() {\n    yield");
    let alias = "#a = ) {\n  %0 = arith.constant #a\n  %1 = arith.constant 1 : i32\n}\n";
    replace(&mut open(alias), "%0 =", "%2 =");
}

#[test]
fn a_constraint_on_a_region_follows_the_ops_in_it() {
    let text = "func.func @f(%n: index, %x: f32) {\n  hlfir.forall lb {\n    hlfir.yield %n : index\n  } ub {\n    \
                hlfir.yield %n : index\n  } (%i: index) {\n  }\n  return\n}\n";
    check_is_local(text, "yield %n : index", "yield %x : f32", 1);
}

#[test]
fn a_changed_branch_redoes_dominance() {
    let text = "func.func @f(%c: i1) {\n  cf.br ^a\n^a:\n  %x = arith.constant 1 : i32\n  cf.br ^b\n^b:\n  %y = arith.addi %x, %x : i32\n  return\n}\n";
    check_is_local(text, "cf.br ^a", "cf.cond_br %c, ^a, ^b", 1);
}

#[test]
fn an_edit_spares_the_other_sections() {
    let text =
        (0..50).map(|n| format!("func.func private @leaf(i32) -> i32\n{}// -----\n", function(n))).collect::<String>();
    check_is_local(&text, "%v7 = arith.addi", "%v7 = arith.addf", 1);
    assert!(replace(&mut open(&text), "// -----", "// ----").ops_parsed < 30);
}

#[test]
fn garbage_is_dropped_in_time() {
    let mut document = open("func.func private @f(tensor<0xi8>) ");
    let padding = "x".repeat(50_000);
    let rebuilds: usize = (0..100)
        .map(|n| {
            let end = document.text().len_bytes() as u32;
            document
                .edit(TextRange::new(35, end), &format!("attributes {{a = \"{n}{}\"}}", &padding[..14_000]))
                .sections_rebuilt
        })
        .sum();
    assert!((1..10).contains(&rebuilds), "{rebuilds}");
}

#[test]
fn threads_give_what_one_thread_gives() {
    // An error, a nested module and an alias each make some thread's guess about its share wrong.
    let text = many_functions(2500)
        .replace("%v900 = arith.addi", "%v900 = arith.addi {")
        .replace("func.func @f1500", "module @inner {\n  func.func private @g()\n  }\n  func.func @f1500");
    check_threads(&text);
    check_threads(&text.replacen("module {\n", "", 1).replace("  func.func @f2000", "!t = i32\n  func.func @f2000"));
}

#[test]
fn threads_share_one_long_function_and_the_aliases_behind_it() {
    let op = |n: usize| format!("    %{} = arith.addi %{n}, %0 : i32 loc(#loc{n})\n", n + 1);
    let alias = |n: usize| format!("#loc{n} = loc(fused[#first, \"model.py\":{n}:1])\n");
    let (ops, aliases): (String, String) = (0..6000).map(|n| (op(n), alias(n))).unzip();
    let text = format!(
        "#first = loc(unknown)\nmodule {{\n  func.func @f(%0: i32) {{\n{ops}    return\n  }}\n}}\n{aliases}\
         func.func private @g() attributes {{a = #loc7}}\n"
    );
    assert_eq!(analyse(&text).diagnostics(), []);
    check_threads(&text);
    for (old, new) in [
        ("%3000 = arith.addi", "%3000 = arith.addi {"),
        ("%3000 = arith.addi", "%3000 = arith.addi\n    %0, %0 : i32\n    %3000 = arith.addi"),
        ("%5000 = ", "#loc1 = loc(unknown)\n%5000 = "),
        ("  }\n}\n", "  }\n"),
        ("  }\n}\n", "  }\n} #loc7 = 1\n"),
        ("#loc9 = loc(fused[#first", "#loc9 = loc(fused[#loc10"),
    ] {
        check_threads(&text.replacen(old, new, 1));
    }
}

fn check_threads(text: &str) {
    let in_pool = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| describe(&analyse(text)))
    };
    assert!(in_pool(4) == in_pool(1));
}

#[test]
fn an_empty_constant_is_reparsed_like_any_other() {
    for value in ["dense<>", "sparse<>"] {
        let mut document =
            open(&format!("{}\"a.b\"() {{x = {value} : tensor<0xf32>}} : () -> ()\n", many_functions(3)));
        replace(&mut document, "0xf32", "0xf64");
    }
}

#[test]
fn a_body_that_moves_into_a_broken_definition_loses_its_alias() {
    let (apart, joined) = ("j\n%a = \"a.b\"() : () -> i32\n%0", "j%0");
    let body = "%0 = tensor.empty() : tensor<4xf32, #e>\n  return";
    let mut document =
        open(&format!("#e = #sparse_tensor.encoding<{{ map = (i, {apart}: tensor<4xf32>) {{\n  {body}\n}}\n"));
    replace(&mut document, apart, joined);
    replace(&mut document, joined, apart);
}

/// As MLIR prints them: each loop has the same names.
fn loops(count: usize) -> String {
    let one_loop = |n| {
        format!(
            "  scf.for %i = %n to %n step %n {{\n    %0 = arith.addi %i, %n {{loop{n}}} : index\n    \
             %1 = arith.muli %0, %i : index\n  }}\n"
        )
    };
    format!("func.func @f(%n: index) {{\n{}  return\n}}\n", (0..count).map(one_loop).collect::<String>())
}

#[test]
fn an_edit_in_a_loop_spares_the_namesakes_in_other_loops() {
    let text = loops(300);
    check_is_local(&text, "{loop7} : index", "{loop7} : index<", 1);
    check_is_local(&text, "%n {loop7}", "%i {loop7}", 0);
    // The use is bound to the next loop's `%0`, which does not dominate it.
    check_is_local(&text, "%0 = arith.addi %i, %n {loop7}", "%x = arith.addi %i, %n {loop7}", 1);
    check_is_local(&text.replace("scf.for", "other.for"), "%n {loop7}", "%i {loop7}", 0);
}
