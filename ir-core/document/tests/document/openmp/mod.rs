//! Tests of OpenMP lowering.

mod dispatch;
mod edits;
mod findings;
mod kernels;
mod passes;

use ir::{Op, View};

use crate::{analyse, errors};

const LOOP: &str = "omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) { omp.yield }";

/// Constructs inside one another, outermost first, around `innermost`. One that ends in `*` is composite.
fn nested(path: &str, innermost: &str) -> String {
    path.rsplit(" > ").fold(innermost.to_owned(), |inner, head| {
        let (head, mark) = head.strip_suffix('*').map_or((head, ""), |head| (head, "{omp.composite}"));
        let is_wrapper = ["distribute", "loop", "simd", "taskloop", "wsloop"].iter().any(|it| head.starts_with(it));
        let start = if head.starts_with("target") { "%n = llvm.mlir.constant(1 : i32) : i32\n" } else { "" };
        format!("omp.{head} {{\n{start}{inner}\n{}}} {mark}\n", if is_wrapper { "" } else { "omp.terminator\n" })
    })
}

/// Runs a test on the root of a valid module.
#[track_caller]
fn with_root<T>(text: &str, test: impl FnOnce(Op<'_>) -> T) -> T {
    let analysis = analyse(text);
    assert_eq!(errors(text, &analysis), [], "{text}");
    let section = &analysis.sections()[0];
    let view = View::new(section.cx(), section.ir());
    test(view.op(section.ir().root()))
}

fn find<'a>(root: Op<'a>, name: &str) -> Op<'a> {
    root.walk().find(|op| op.name_text() == name).unwrap()
}
