//! Past a limit, an input is refused by name, and the others are still served. The limits of rewrite rules are tested
//! with those rules, and TableGen's in its crate.

use serde_json::json;

use crate::cli::{findings, run, run_in};
use crate::client::Client;
use crate::configuration::checkout;

const PAST_PRINTING: &str = "with its aliases written out, it is past a limit";

/// The aliases `!a0` to `!aN`, or `#a0` to `#aN`. In `next`, `_a` stands for the one before.
fn aliases(sigil: char, first: &str, next: &str, count: usize) -> String {
    let alias = |n: usize| format!("{sigil}a{} = {}\n", n + 1, next.replace("_a", &format!("{sigil}a{n}")));
    format!("{sigil}a0 = {first}\n{}", (0..count).map(alias).collect::<String>())
}

#[track_caller]
fn is_refused(text: &str, limit: &str) {
    let found = findings(&[], text);
    assert!(found.len() == 1 && found[0]["code"] == "limit-exceeded", "{found:?}");
    assert!(found[0]["message"].as_str().unwrap().contains(limit), "{found:?}");
}

#[track_caller]
fn cannot_print(text: &str, why: &str) {
    assert_eq!(run(&["check", "-"], text).status, 0);
    for arguments in [&["print", "-"][..], &["preview", "--passes", "convert-arith-to-llvm", "-"]] {
        let ran = run(arguments, text);
        assert!(ran.status > 0 && ran.out.is_empty() && ran.err.contains(why), "{}", ran.err);
    }
}

/// The file has no data, so it takes no room on the disk.
#[cfg(unix)]
#[test]
fn a_file_that_is_too_large_is_not_read() {
    let folder = checkout(&[("small.mlir", "func.func @f() { return %a : i1 }")]);
    std::fs::File::create(folder.path().join("large.mlir")).unwrap().set_len(3 << 30).unwrap();
    let ran = run_in(folder.path(), &["check", "."], b"");
    assert!(ran.status == 2 && ran.err.contains("larger than the limit of 2 GiB"), "{}", ran.err);
    assert!(ran.out.contains("undeclared SSA value"), "{}", ran.out);
}

#[test]
fn nesting_has_a_limit() {
    for (start, open, middle, close) in [
        ("!a = ", "tuple<", "i1", ">"),
        ("!a = ", "!llvm.array<1 x ", "i1", ">"),
        ("#a = ", "{a = ", "1", "}"),
        ("#a = loc(", "\"a\"(", "unknown)", ")"),
    ] {
        let nested = |levels| format!("{start}{}{middle}{}", open.repeat(levels), close.repeat(levels));
        assert!(findings(&[], nested(200)).is_empty());
        is_refused(&nested(5000), "512");
    }
    is_refused(&format!("#a = affine_map<(i)[s] -> (i{})>", " floordiv s".repeat(100_001)), "100000");
}

#[test]
fn a_constant_may_not_be_far_larger_than_its_text() {
    let text = format!("module attributes {{a.b = dense<[{}1]> : tensor<1000xi16777215>}} {{}}", "0, ".repeat(999));
    cannot_print(&text, "constant is larger than the limit");
}

#[test]
fn printing_refuses_aliases_that_expand_too_far() {
    let declared = |count| format!("func.func private @f(!a{count})\n");
    cannot_print(&(aliases('!', "i1", "tuple<_a, _a>", 60) + &declared(60)), PAST_PRINTING);
    cannot_print(&(aliases('!', "i1", "tuple<_a>", 600) + &declared(600)), PAST_PRINTING);
    let often = format!("func.func private @f({}i1)", "!a12, ".repeat(5000));
    cannot_print(&(aliases('!', "tensor<1x1xi1>", "tuple<_a, _a>", 12) + &often), PAST_PRINTING);
    let long = format!("#my.a<{}>", "x".repeat(10_000));
    let text = aliases('#', &long, "[_a, _a]", 18) + "module attributes {a.b = #a18} {}";
    cannot_print(&format!("// RUN: mlir-opt -allow-unregistered-dialect %s\n{text}"), PAST_PRINTING);
}

#[test]
fn aliases_that_double_are_cut_short_in_messages_and_answers() {
    let function = "func.func @f(%a: !a60) -> !a60 {\n  %b = call @f(%a) : (!a60) -> !a60\n  return %b : !a60\n}\n";
    let text = aliases('!', "i1", "tuple<_a, _a>", 60) + function;
    let mut client = Client::start();
    assert!(client.open(&text).is_empty());
    let whole = json!({"range": {"start": client.position(0), "end": client.position(text.len())}});
    let mut answers = vec![client.request_about("textDocument/inlayHint", whole)];
    answers.push(
        client.request_about("textDocument/formatting", json!({"options": {"tabSize": 2, "insertSpaces": true}})),
    );
    for word in ["@f", "%a", "!a60)", "%b", "call", "return"] {
        let offset = text.find(word).unwrap() + 1;
        for feature in ["hover", "completion", "signatureHelp", "documentSymbol", "prepareCallHierarchy"] {
            answers.push(client.ask(feature, offset));
        }
        let place = json!({"start": client.position(offset), "end": client.position(offset)});
        answers.push(
            client.request_about("textDocument/codeAction", json!({"range": place, "context": {"diagnostics": []}})),
        );
    }
    assert!(client.request_about("mlir/preview", json!({}))["stopped"].as_str().unwrap().contains(PAST_PRINTING));
    let errors = client.replace("%b : !a60", "%b : !a59");
    assert!(errors[0]["message"].as_str().unwrap().contains("..."));
    assert!(answers.iter().chain(&errors).all(|answer| answer.to_string().len() < 100_000));

    client.uri = "file:///work/other.mlir".into();
    assert_eq!(client.open("!t = !none")[0]["code"], "undefined-alias");
}

#[test]
fn type_rules_have_limits() {
    let check = |from: &str, text: &str| {
        let config = format!("[targets.t]\nretyped = [\"func.func\"]\ntypes = [{{ from = \"{from}\", to = \"i1\" }}]");
        crate::previews::targets::check(&config, text).concat()
    };
    let doubled = aliases('!', "i1", "tuple<_a, _a>", 60) + "func.func private @f(!a60)";
    assert!(check("tuple<$a>", &doubled).contains("past the limit for type rules of 1048576 bytes"));
    let wide = format!("func.func private @f(tuple<{}i1>)", "i1, ".repeat(2000));
    assert!(check("tuple<$a, $b, $c, $d, f32>", &wide).contains("steps of matching"));
}

#[test]
fn checks_and_passes_visit_a_shared_part_once() {
    let text = aliases('!', "i1", "(_a, _a) -> ()", 60)
        + "func.func @f(%a: !fir.ref<!a60>) { fir.load %a : !fir.ref<!a60>\n return }";
    assert!(findings(&[], text).is_empty());
    let module = "module attributes {omp.is_target_device = true} { func.func private @f() attributes {a.b = #a60} }";
    assert!(findings(&["--passes", "omp-function-filtering"], aliases('#', "@g", "[_a, _a]", 60) + module).is_empty());
}
