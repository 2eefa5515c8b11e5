//! The three parts of dispatch: selection by context, the matcher of nests, and overrides.

use ir::nest;
use lowering::openmp::{Compilation, Construct, Options, Overrides, Side, Treatment, constructs, describe};

use super::{LOOP, find, nested, with_root};

fn function(attributes: &str, body: &str) -> String {
    format!("llvm.func @f(%n: i32) attributes {{{attributes}}} {{\n{body}\nllvm.return\n}}")
}

fn marked(device_type: &str) -> String {
    format!("omp.declare_target = #omp.declaretarget<device_type = ({device_type}), capture_clause = (to)>")
}

fn treatment(side: Side, text: &str, name: &str) -> Treatment {
    with_root(text, |root| Compilation::of(root, Some(side)).treatment(find(root, name)))
}

#[test]
fn the_host_lowers_everything() {
    for attributes in [String::new(), marked("nohost")] {
        assert_eq!(treatment(Side::Host, &function(&attributes, "omp.barrier"), "omp.barrier"), Treatment::Lowered);
    }
}

#[test]
fn the_device_lowers_kernels_and_device_functions() {
    let in_kernel = format!("llvm.func @f() {{ {} llvm.return }}", nested("parallel > target", "omp.barrier"));
    for text in [in_kernel, function(&marked("any"), "omp.barrier"), function(&marked("nohost"), "omp.barrier")] {
        assert_eq!(treatment(Side::Device, &text, "omp.barrier"), Treatment::Lowered);
    }
}

#[test]
fn the_device_flattens_or_drops_the_rest() {
    let map = "%p = llvm.mlir.zero : !llvm.ptr
        %map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(to) capture(ByRef) -> !llvm.ptr
        omp.target_data map_entries(%map : !llvm.ptr) { omp.terminator }
        %own = omp.threadprivate %p : !llvm.ptr -> !llvm.ptr";
    for attributes in [String::new(), marked("host")] {
        let text = function(&attributes, &nested("parallel", &format!("omp.barrier\n{map}")));
        let found = ["omp.parallel", "omp.barrier", "omp.target_data", "omp.threadprivate"]
            .map(|name| treatment(Side::Device, &text, name));
        assert_eq!(found, [Treatment::Flattened, Treatment::Dropped, Treatment::ClausesOnly, Treatment::Lowered]);
    }
}

#[test]
fn the_module_gives_the_side_unless_the_user_does() {
    with_root("module attributes {omp.is_target_device = true} { omp.barrier }", |root| {
        let side = |given| Compilation::of(find(root, "omp.barrier"), given).side;
        assert_eq!([side(None), side(Some(Side::Host))], [Side::Device, Side::Host]);
    });
}

#[test]
fn only_the_top_module_is_translated() {
    let is_skipped = |text| with_root(text, |root| Compilation::of(find(root, "omp.barrier"), None).is_skipped());
    assert!(!is_skipped("omp.barrier") && !is_skipped("!a = i1\nmodule { omp.barrier }\n!b = i1"));
    assert!(is_skipped("module { module { omp.barrier } }") && is_skipped("module { omp.barrier }\nmodule {}"));
}

#[test]
fn a_nest_binds_each_level_from_either_end() {
    with_root(&function("", &nested("teams > parallel* > distribute* > wsloop*", LOOP)), |root| {
        let levels = ["omp.teams", "omp.parallel", "omp.distribute", "omp.wsloop"].map(|name| find(root, name));
        let whole = nest!("omp.teams" > "omp.parallel" > "omp.distribute" > "omp.wsloop");
        assert!(whole.starting_at(levels[0]) == Some(levels) && whole.ending_at(levels[3]) == Some(levels));
        assert!(whole.starting_at(levels[1]).is_none() && whole.ending_at(levels[2]).is_none());
        let with_gap = nest!("omp.teams" > "omp.distribute");
        assert!(with_gap.starting_at(levels[0]).is_none() && with_gap.ending_at(levels[2]).is_none());
    });
}

/// In text order. Each op must get the same handler on its own as in a walk.
fn handlers(body: &str) -> Vec<&'static str> {
    fn flatten(construct: &Construct<'_>, names: &mut Vec<&'static str>) {
        let alone = describe(construct.lowering.op, Options::default()).unwrap();
        assert_eq!(alone.handler.name, construct.lowering.handler.name);
        names.push(alone.handler.name);
        construct.children.iter().for_each(|child| flatten(child, names));
    }
    with_root(&function("", body), |root| {
        let mut names = Vec::new();
        constructs(root, Options::default()).iter().for_each(|construct| flatten(construct, &mut names));
        names
    })
}

#[test]
fn a_composite_construct_overrides_its_own_inner_ops_only() {
    let inner = nested("simd", &LOOP.replace("%i", "%j"));
    let composite =
        nested("parallel* > distribute* > wsloop* > simd*", &LOOP.replace("omp.yield", &format!("{inner} omp.yield")));
    let members = ["parallel", "composite-distribute", "composite-worksharing-loop", "composite-simd", "shared-loop"];
    let others = ["simd", "loop", "distribute", "shared-loop"];
    assert_eq!(handlers(&(composite + &nested("distribute", LOOP))), [&members[..], &others].concat());
}

#[test]
fn overrides_start_empty_and_end_with_their_construct() {
    with_root(&function("", &nested("wsloop* > simd*", LOOP)), |root| {
        let (mut overrides, simd) = (Overrides::default(), find(root, "omp.simd"));
        let simd_handler = |overrides: &mut Overrides| overrides.within(simd, Treatment::Lowered, |_, it| it.name);
        assert!(overrides.is_empty());
        let inside = overrides.within(find(root, "omp.wsloop"), Treatment::Lowered, |inner, _| simd_handler(inner));
        assert!(overrides.is_empty());
        assert_eq!([inside, simd_handler(&mut overrides)], ["composite-simd", "simd"]);
    });
}
