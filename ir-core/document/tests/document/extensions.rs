//! Ops and types that other libraries add to an extensible dialect.

use document::{Analysis, Settings};
use ir::Rule;

use crate::{analyse, toolkit};

fn script(body: &str) -> String {
    format!("transform.sequence failures(propagate) {{\n^bb0(%h: !transform.any_op):\n{body}\n}}")
}

fn rules(analysis: &Analysis) -> Vec<Rule> {
    analysis.diagnostics().iter().map(|found| found.rule).collect()
}

#[test]
fn an_extension_is_like_a_dialect_that_is_not_loaded() {
    let text = script(
        r#"  %a = transform.toy.inline %h into "main" : !transform.toy_handle
  "transform.toy.erase"(%h) : (!transform.any_op) -> ()
  "transform.toy.erase"(%h) : (!transform.any_op) -> ()
  %b = transform.cast %h : !transform.any_op to !transform.toy_handle"#,
    );
    assert_eq!(rules(&analyse(&text)), []);
    assert_eq!(rules(&Analysis::new(toolkit(), Settings::default(), &text)), [Rule::UnknownDialect]);
}

#[test]
fn a_misspelt_or_former_name_is_no_extension() {
    for name in ["transform.prnt", "transform.structured.vectorise", "transform.structured.tile", "transform.any_op"] {
        assert_eq!(rules(&analyse(&script(&format!("  {name} %h")))), [Rule::UnknownOperation], "{name}");
    }
}
