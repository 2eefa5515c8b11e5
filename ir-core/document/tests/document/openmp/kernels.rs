//! Execution modes, and the op that is blamed where one is not SPMD.

use lowering::openmp::{Options, describe};

use super::{LOOP, find, nested, with_root};

const SPMD: &str = "teams > parallel* > distribute* > wsloop*";

/// `MODE [counted] [OBSTACLE]`
fn mode_in(attributes: &str, body: &str) -> String {
    let text =
        format!("module attributes {{{attributes}}} {{ llvm.func @f() {{ {} llvm.return }} }}", nested("target", body));
    with_root(&text, |root| {
        let kernel = describe(find(root, "omp.target"), Options::default()).unwrap().kernel.unwrap();
        let rest = [kernel.has_trip_count.then_some("counted"), kernel.obstacle.map(|it| it.op.name().text())];
        rest.into_iter().flatten().fold(kernel.mode.name().to_owned(), |text, word| text + " " + word)
    })
}

fn mode(body: &str) -> String {
    mode_in("", body)
}

#[test]
fn the_path_to_the_loop_decides() {
    assert_eq!(mode(&nested(SPMD, LOOP)), "spmd counted");
    assert_eq!(mode(&nested(&format!("{SPMD} > simd*"), LOOP)), "spmd counted");
    assert_eq!(mode(&nested("parallel > wsloop", LOOP)), "spmd");
    assert_eq!(mode(&nested("teams > distribute", LOOP)), "generic counted omp.distribute");
    assert_eq!(mode(&nested("teams > parallel > wsloop", LOOP)), "generic omp.wsloop");
    assert_eq!(mode(&nested("parallel", "")), "generic omp.parallel");
}

#[test]
fn a_lone_parallel_in_a_distributed_loop_is_generic_spmd() {
    let around =
        |body: &str| mode(&nested("teams > distribute", &LOOP.replace("omp.yield", &format!("{body} omp.yield"))));
    assert_eq!(around(&nested("parallel", "")), "generic-spmd counted omp.distribute");
    assert_eq!(around(&nested("parallel", "").repeat(2)), "generic counted omp.distribute");
}

#[test]
fn a_construct_must_run_once_and_alone() {
    let (construct, condition) = (nested(SPMD, LOOP), "%c = llvm.trunc %n : i32 to i1");
    assert_eq!(mode(&format!("{construct} omp.barrier")), "generic omp.barrier");
    assert_eq!(mode(&format!("llvm.br ^a\n^a: {construct} llvm.br ^b\n^b:")), "spmd counted");
    assert_eq!(
        mode(&format!("{condition} llvm.cond_br %c, ^a, ^b\n^a: {construct} llvm.br ^b\n^b:")),
        "generic omp.teams"
    );
    assert_eq!(
        mode(&format!("{condition} llvm.br ^a\n^a: {construct} llvm.cond_br %c, ^a, ^b\n^b:")),
        "generic omp.teams"
    );
}

#[test]
fn no_loop_needs_both_flags_and_no_number_of_teams() {
    let teams = "omp.flags = #omp.flags<assume_teams_oversubscription = true>";
    let both = teams.replace('>', ", assume_threads_oversubscription = true>");
    assert_eq!(mode_in(&both, &nested(SPMD, LOOP)), "no-loop counted");
    assert_eq!(mode_in(teams, &nested(SPMD, LOOP)), "spmd counted");
    assert_eq!(mode_in(&both, &nested(&SPMD.replace("teams", "teams num_teams(to %n : i32)"), LOOP)), "spmd counted");
}
