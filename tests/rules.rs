//! `explain`, and the example of each rule.

use ir::Rule;
use serde_json::Value;

use crate::cli::{run, run_in};
use crate::client::Client;

/// The code of the fenced block in a language, with each `«text × count»` written out.
fn block(page: &str, language: &str) -> Option<String> {
    let (code, _) = page.split_once(&format!("```{language}\n"))?.1.split_once("```")?;
    let repeated = |part: &str| part.split_once(" × ").map(|(text, count)| text.repeat(count.parse().unwrap()));
    Some(code.split(['«', '»']).map(|part| repeated(part).unwrap_or_else(|| part.to_owned())).collect())
}

/// What is wrong with a rule's section in `server/rules`.
fn fault(rule: Rule) -> Option<String> {
    let page = run(&["explain", rule.code()], "").out;
    let (mlir, toml) = (block(&page, "mlir"), block(&page, "toml"));
    if mlir.is_none() && toml.is_none() || page.trim_end().ends_with("```") {
        return Some("it needs an example, and the way out behind that".into());
    }
    let (folder, mlir) = (tempfile::tempdir().unwrap(), mlir.unwrap_or_default());
    std::fs::write(folder.path().join("example.mlir"), &mlir).unwrap();
    std::fs::write(folder.path().join("mlir-analyzer.toml"), toml.unwrap_or_default()).unwrap();
    let ran = run_in(folder.path(), &["check", "--format", "json", "example.mlir"], b"");
    let found: Vec<Value> = match rule {
        Rule::Configuration => return (ran.status != 2 || !ran.err.contains("mlir-analyzer.toml:")).then_some(ran.err),
        Rule::UnusedValue | Rule::UnusedSymbol | Rule::UnreachableBlock => Client::editor().open(&mlir),
        _ => serde_json::from_str(&ran.out).unwrap(),
    };
    let is_it = |it: &Value| it["code"] == rule.code();
    let is_shown = found.iter().any(is_it) && found.iter().all(|it| is_it(it) || it["severity"] == "hint");
    (!is_shown).then(|| format!("its example gives {found:?} {}", ran.err))
}

#[test]
fn each_rule_has_an_example_that_gives_it() {
    let faults = Rule::ALL.iter().filter_map(|&rule| Some(format!("{}: {}\n", rule.code(), fault(rule)?)));
    let faults: String = faults.collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn an_unknown_code_names_the_nearest() {
    let ran = run(&["explain", "undefined-valu"], "");
    assert!(ran.status == 2 && ran.err.contains("the nearest is `undefined-value`"), "{}", ran.err);
}

#[test]
fn verbose_names_the_ops_of_a_file_that_lack_checks() {
    let text = "%0 = arith.constant 1 : i32\nmy.custom %0\nmy.custom %0\n\"my.generic\"() : () -> ()\n";
    let check = |flags: &[&str]| run(&[&["check", "--allow-unregistered-dialect", "-"], flags].concat(), text).err;
    let wanted = "<stdin>: 2 of 4 ops parsed\n  opaque: my.custom (2)\n  without their verifier: my.generic (1)\n";
    assert_eq!(check(&["--verbose"]), wanted.to_owned() + &check(&[]));
}
