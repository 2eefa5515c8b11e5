//! The previews of Flang's passes.

use document::Project;
use ir::{Op, View};
use lowering::openmp::DeviceType;

use super::{LOOP, nested};
use crate::{analyse, errors, toolkit};

/// The ops that `show` has words for after the passes, and the messages of the passes.
fn after(passes: &str, text: &str, show: fn(Op<'_>) -> Option<String>) -> String {
    let analysis = analyse(text);
    assert_eq!(errors(text, &analysis), [], "{text}");
    let (section, pipeline) = (&analysis.sections()[0], Project::new(toolkit()).passes().parse(passes).unwrap());
    let preview = document::preview(&analysis, section, &pipeline, &|| false).ok().unwrap();
    let view = View::new(section.cx(), &preview.ir);
    let words = view.op(preview.ir.root()).walk().filter_map(show);
    words.chain(preview.diagnostics.iter().map(|found| found.message.clone())).collect::<Vec<_>>().join(" ")
}

fn functions_and_calls(op: Op<'_>) -> Option<String> {
    let mark = DeviceType::of(op).map_or("-", DeviceType::keyword);
    op.symbol_name().map(|name| format!("{name}:{mark}")).or_else(|| op.has_attr("callee").then(|| "call".into()))
}

const CALLS: &str = "module attributes {omp.is_target_device = true} {
  func.func private @leaf()
  func.func private @unused()
  func.func @middle() { call @leaf() : () -> ()  call @middle() : () -> ()  return }
  func.func @on_host() attributes {omp.declare_target = #omp.declaretarget<device_type = (host), capture_clause = (to)>} {
    call @leaf() : () -> ()
    return
  }
  func.func @main() {
    call @unused() : () -> ()
    omp.target { func.call @middle() : () -> ()  omp.terminator }
    return
  }
}";

#[test]
fn marks_spread_along_calls_and_meet_as_any() {
    let marked = after("omp-mark-declare-target", CALLS, functions_and_calls);
    assert_eq!(marked, "leaf:any unused:- middle:nohost call call on_host:host call main:- call call");
}

#[test]
fn filtering_keeps_device_functions_and_those_with_kernels() {
    let both = "omp-mark-declare-target,omp-function-filtering";
    assert_eq!(after(both, CALLS, functions_and_calls), "leaf:any middle:nohost call call main:host call");
    assert_eq!(after("omp-function-filtering", CALLS, functions_and_calls), "main:host");
    let on_host = after("omp-function-filtering", &CALLS.replace("true", "false"), functions_and_calls);
    assert_eq!(on_host, "leaf:- unused:- middle:- call call on_host:host call main:- call call");
}

#[test]
fn a_generic_loop_becomes_what_its_binding_calls_for() {
    let converted = |path: &str, body: &str| {
        let nest = nested(path, &LOOP.replace("omp.yield", &format!("{body} omp.yield")));
        let text = format!("func.func private @work()\nfunc.func @f(%n: i32) {{ {nest} return }}");
        let construct =
            |op: Op<'_>| Some(op.name_text().strip_prefix("omp.")?.to_owned()).filter(|_| op.body().is_some());
        after("omp-generic-loop-conversion", &text, construct)
    };
    assert_eq!(converted("teams > loop", ""), "teams parallel distribute wsloop loop_nest");
    assert_eq!(converted("teams > loop", "func.call @work() : () -> ()"), "teams distribute loop_nest");
    assert_eq!(converted("parallel > loop", ""), "parallel wsloop loop_nest");
    assert_eq!(converted("loop bind(teams)", ""), "distribute loop_nest");
    assert_eq!(converted("loop bind(parallel)", ""), "wsloop loop_nest");
    assert!(converted("loop bind(thread)", "").starts_with("simd loop_nest Detected standalone OpenMP `loop`"));
    assert!(converted("loop order(concurrent)", "").ends_with("Unhandled clause order in omp.loop operation"));
}
