//! Findings follow edits, at a cost that does not grow with the module.

use document::{Document, Settings};
use fastrand::Rng;
use lowering::openmp::Side;

use super::findings::FILES;
use super::{LOOP, nested};
use crate::edits::replace;
use crate::mutation::seeds;
use crate::random_edits::edit_at_random;
use crate::toolkit;

fn offload_module() -> String {
    let kernel = |n: usize| {
        let nest = nested("teams > parallel* > distribute* > wsloop*", &LOOP.replace("%i", &format!("%i{n}")));
        format!(
            "llvm.func @f{n}(%p: !llvm.ptr, %count: i32) {{
            %map{n} = omp.map.info var_ptr(%p : !llvm.ptr, f32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr
            omp.target host_eval(%count -> %n : i32) map_entries(%map{n} -> %data : !llvm.ptr) {{
            %local{n} = llvm.load %data : !llvm.ptr -> i32\n{nest} omp.terminator\n}}\nllvm.return\n}}\n"
        )
    };
    format!("module {{\n{}}}\n", (0..200).map(kernel).collect::<String>())
}

#[test]
fn an_edit_rechecks_its_own_kernel_only() {
    let mut document = Document::new(toolkit(), Settings { translate: true, ..Settings::default() }, &offload_module());
    let cases = [
        ("(%i7) : i32 = (%n)", "(%i7) : i32 = (%local7)", "omp-missing-host-eval"),
        (
            "%map7 = omp.map.info var_ptr(%p : !llvm.ptr, f32)",
            "%map7 = omp.map.info var_ptr(%p : !llvm.ptr, index)",
            "omp-invalid-map",
        ),
        ("%local7 =", "omp.barrier %local7 =", "invalid-operation"),
        (
            "(%i7) : i32 = (%n) to (%n) step (%n) {",
            "(%i7) : i32 = (%n) to (%n) step (%n) { omp.taskwait nowait",
            "omp-unsupported-clause",
        ),
    ];
    for (old, new, code) in cases {
        for (old, new, wanted) in [(old, new, &[code][..]), (new, old, &[])] {
            let work = replace(&mut document, old, new);
            let codes: Vec<_> = document.analysis().diagnostics().iter().map(|found| found.rule.code()).collect();
            assert_eq!(codes, wanted, "{new}");
            assert!(work.sections_rebuilt == 0 && work.ops_parsed <= 20 && work.ops_checked <= 25, "{new}: {work:?}");
            assert_eq!(document.analysis().sections()[0].kernels().count(), 200);
        }
    }
}

#[test]
fn an_edited_module_has_the_findings_of_a_fresh_one() {
    let sections: Vec<&str> = FILES.iter().flat_map(|text| text.split("// -----")).collect();
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let settings =
            Settings { translate: rng.bool(), side: rng.bool().then_some(Side::Device), ..Settings::default() };
        let text = rng.choice(&sections).unwrap();
        edit_at_random(&mut rng, seed, text, settings);
    }
}
