//! What keeps the first analysis of a large file cheap, and what those short cuts must not change.

use std::sync::{Arc, Mutex, Weak};

use document::Section;
use ir::{Ir, OpData, Type, ValueData, View};
use syntax::{Options, Source};

use crate::{analyse, errors, toolkit};

fn function(ops: usize, op: impl Fn(usize) -> String) -> String {
    let body: String = (1..=ops).map(|number| format!("  %{number} = {}\n", op(number))).collect();
    format!("func.func @f(%0: vector<4xf32>) {{\n{body}  return\n}}\n")
}

fn repeated_sums(ops: usize) -> String {
    function(ops, |_| "arith.addf %0, %0 fastmath<fast> {x = #arith.overflow<nsw>} : vector<4xf32>".into())
}

fn spellings_parsed(text: &str) -> usize {
    let (toolkit, mut ir) = (toolkit(), Ir::default());
    let (cx, block) = (toolkit.new_context(), ir.root_block());
    let source = Source { cx: &cx, syntax: &toolkit.syntax, options: Options::default(), text, start: 0 };
    syntax::parse_run(source, &mut ir, block, None, &[], |_, _| false).findings.spellings_parsed
}

#[test]
fn a_spelling_that_repeats_is_parsed_once() {
    assert_eq!([1, 500].map(|ops| spellings_parsed(&repeated_sums(ops))), [4, 4]);
    let nested = (1..30).fold("i1".to_owned(), |inner, n| format!("tuple<complex<f32>, {inner}, vector<{n}xi8>>"));
    let [once, often] = [1, 50].map(|ops| spellings_parsed(&function(ops, |_| format!("ub.poison : {nested}"))));
    assert_eq!(once, often);
}

#[test]
fn a_known_attribute_still_takes_the_type_behind_it() {
    let text = r#""x.op"() {a = #arith.fastmath<fast>, b = #arith.fastmath<fast> : nothing} : () -> ()"#;
    assert_eq!(errors(text, &analyse(text)), [(1, "expected non-function type".into())]);
}

#[test]
fn a_known_body_means_another_attribute_in_another_op() {
    let text = "func.func @f(%a: f32, %i: i32) {
      %0 = arith.addf %a, %a fastmath<fast> : f32
      %1 = arith.addi %i, %i overflow<fast> : i32
      return
    }";
    assert_eq!(errors(text, &analyse(text)).iter().map(|(line, _)| *line).collect::<Vec<_>>(), [3]);
}

fn after_checking(text: &str) -> verify::Scratch {
    let (analysis, mut scratch) = (analyse(text), verify::Scratch::default());
    let section = &analysis.sections()[0];
    let view = View::new(section.cx(), section.ir());
    view.ir.walk(view.ir.root()).for_each(|op| toolkit().verifier.check_op(&mut scratch, view.op(op)));
    scratch
}

#[test]
fn ops_that_are_alike_have_their_constraints_evaluated_once() {
    assert_eq!([1, 500].map(|ops| after_checking(&repeated_sums(ops)).ops_evaluated), [4, 4]);
}

#[test]
fn of_ops_that_differ_in_their_names_only_those_are_evaluated() {
    let declarations = |count| (0..count).map(|n| format!("llvm.func @f{n}(i32)\n")).collect::<String>();
    let [one, many] = [1, 101].map(|count| after_checking(&declarations(count)).attrs_evaluated);
    assert!(one > 1 && many - one == 100, "{one} and {many}");
}

#[test]
fn the_members_of_an_llvm_struct_are_tested_once_it_has_a_body() {
    use dialects::llvm::types::{is_compatible, literal_struct, named_struct};
    let (cx, user) = (toolkit().new_context(), ir::def_name!("llvm.struct"));
    let (plain, named) = (literal_struct(&cx, &[Type::I32; 3], false), named_struct(&cx, b"later"));
    let outer = literal_struct(&cx, &[named], false);
    assert!(is_compatible(&cx, plain) && cx.has_accepted(user, plain) && is_compatible(&cx, outer));
    cx.declare(cx.type_attr(named), cx.type_attr(literal_struct(&cx, &[Type::INDEX], false))).unwrap();
    assert!(!is_compatible(&cx, outer));
}

#[test]
fn formatting_checks_no_op_and_holds_few_sections_at_a_time() {
    let text = "%0 = arith.addi %undefined, %undefined : f32\n// -----\n".repeat(2000);
    let held = Mutex::new(Vec::new());
    let read = |section: &Section| {
        let mut held = held.lock().unwrap();
        held.retain(|cx: &Weak<_>| cx.strong_count() > 0);
        held.push(Arc::downgrade(section.cx()));
        (section.error_starts().count(), held.len())
    };
    let counts = document::map_unchecked_sections(&toolkit(), Default::default(), &text, read);
    assert!(
        counts.len() > 2000 && counts.iter().all(|&(errors, held)| errors == 0 && held <= rayon::current_num_threads())
    );
}

#[test]
fn numbered_values_and_location_aliases_are_not_interned() {
    let size = |ops| {
        let analysis = analyse(&function_with_locations(ops));
        assert_eq!(analysis.diagnostics(), []);
        analysis.sections()[0].cx().size()
    };
    assert_eq!(size(1), size(500));
}

#[test]
fn a_check_that_goes_up_its_ancestors_again_records_nothing_more() {
    let analysis = analyse(&format!("{}{}", "module {\n".repeat(12), "}\n".repeat(12)));
    let view = View::new(analysis.sections()[0].cx(), analysis.sections()[0].ir());
    let innermost = view.op(view.ir.walk(view.ir.root()).last().unwrap());
    view.start_checking(innermost.id);
    assert_eq!(innermost.ancestors().count() + innermost.ancestors().count(), 24);
    assert_eq!(view.take_reads().len(), 11);
}

/// A quarter of the time goes to getting fresh memory.
#[test]
fn rows_stay_small() {
    assert!(size_of::<OpData>() <= 128 && size_of::<ValueData>() <= 56);
}

fn function_with_locations(ops: usize) -> String {
    let aliases: String = (1..=ops).map(|number| format!("#loc{number} = loc(unknown)\n")).collect();
    function(ops, |number| format!("math.exp %0 : vector<4xf32> loc(#loc{number})")) + &aliases
}

#[test]
fn an_edit_moves_no_pages_that_threads_left_blank() {
    let analysis = analyse(&function_with_locations(20_000));
    let ir = analysis.sections()[0].ir();
    assert!(ir.position_pages() < ir.op_count() / 256, "{}", ir.position_pages());
}

#[test]
fn many_places_are_looked_up_as_single_ones_are() {
    let text = function_with_locations(5000);
    let analysis = analyse(&text);
    let ir = analysis.sections()[0].ir();
    let starts: Vec<_> = ir.walk(ir.root()).filter_map(|op| Some((ir.span(op)?.range.start, op))).collect();
    for step in [37, 20_011] {
        let offsets: Vec<u32> = (0..text.len() as u32).step_by(step).collect();
        let last = |&offset: &u32| Some(starts[starts.partition_point(|&(start, _)| start <= offset) - 1].1);
        let expected: Vec<_> = offsets.iter().map(last).collect();
        assert_eq!(ir.last_op_starting_by_each(&offsets), expected);
        assert!(offsets.iter().map(|&offset| ir.last_op_starting_by(offset)).eq(expected));
    }
}

#[test]
fn a_marker_is_found_wherever_threads_divide_the_search() {
    for before in [(1 << 20) - 9, (1 << 20) - 4, (1 << 20) - 1] {
        let text = format!("{}\n// -----\n{}", " ".repeat(before), " ".repeat(2 << 20));
        assert_eq!(analyse(&text).sections().len(), 2, "{before}");
    }
}
