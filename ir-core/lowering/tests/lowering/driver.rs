//! The driver, with targets, patterns and type converters of the tests' own.

use std::sync::Arc;

use ir::spec::PassSpec;
use ir::{Context, NewOp, OpId, OpName, Type, TypeKind};
use lowering::driver::*;
use lowering::{Cause, Ending, MaterializationKind, Module, Options, Pass, Passes, Stop, Types};

use crate::fixture::{Run, run_with};

/// A tuple becomes its members and `i8` becomes `i16`.
struct Flatten {
    missing: Option<MaterializationKind>,
}

impl TypeConverter for Flatten {
    fn convert(&self, cx: &Context, ty: Type) -> Option<Types> {
        Some(match ty.kind(cx) {
            TypeKind::Tuple(members) => Types::from_slice(members),
            _ => Types::from_slice(&[if ty == Type::I8 { Type::I16 } else { ty }]),
        })
    }

    fn materialize(rewriter: &mut Rewriter<'_, '_, Self>, need: &Need<'_>) -> Materialized {
        if rewriter.types.missing == Some(need.kind) { Materialized::Refused } else { Materialized::Cast }
    }
}

struct Custom {
    mode: Mode,
    target: Target<Flatten>,
    patterns: Patterns<Flatten>,
    types: Flatten,
}

impl Pass for Custom {
    fn run(&self, module: &mut Module<'_>, root: OpId, _: &Options) -> Result<(), Stop> {
        Conversion { mode: self.mode, ..Conversion::partial(&self.target, &self.patterns, &self.types) }
            .apply(module, root)
    }

    fn handles(&self, op: OpName) -> bool {
        self.patterns.handles(op)
    }
}

impl Custom {
    /// `old` is illegal and `new` is legal. `old.op` becomes `new.op`, and `old.scope` gets converted arguments.
    fn new(mode: Mode) -> Self {
        let target = Target::default().dialect("old", Legality::Illegal).dialect("new", Legality::Legal);
        let mut custom = Self { mode, target, patterns: Patterns::default(), types: Flatten { missing: None } };
        custom.rename("old.op", "new.op");
        custom.patterns.add("old.scope", |rewriter, matched| {
            let (old, new) = (rewriter.region(matched.op, 0)?, rewriter.create_region());
            let scope = NewOp { regions: [new].into_iter().collect(), ..NewOp::new("new.scope".into()) };
            rewriter.create(scope);
            rewriter.inline_region(old, Slot::End(new))?;
            rewriter.convert_region(new)?;
            rewriter.erase(matched.op)
        });
        custom
    }

    fn rename(&mut self, from: &str, to: &str) {
        let to = OpName::new(to);
        self.patterns.add_with(Operands::Spread, from, move |rewriter, matched| {
            let types = rewriter.result_types(matched.op).into_iter().map(|ty| rewriter.convert(ty));
            let types = types.collect::<Rewritten<Types>>()?;
            rewriter.replace_with(matched.op, rewriter.draft(to, &matched.operands, &types, &[]))
        });
    }

    fn with_target(self, change: impl FnOnce(Target<Flatten>) -> Target<Flatten>) -> Self {
        Self { target: change(self.target), ..self }
    }

    fn run(self, text: &str) -> Run {
        let mut passes = Passes::default();
        passes.add(PassSpec { name: "mine".into(), ..PassSpec::default() }, Arc::new(self));
        run_with(&passes, "mine", text)
    }
}

const MIXED: &str = r#""old.op"() : () -> ()  "other.op"() : () -> ()"#;

#[test]
fn the_mode_decides_what_an_unknown_op_means() {
    Custom::new(Mode::Partial).run(MIXED).assert_ops("new.op\nother.op");
    let full = Custom::new(Mode::Full).with_target(|target| target.ops(OpName::MODULE, Legality::Legal)).run(MIXED);
    assert_eq!(
        full.errors(),
        ["\"other.op\": failed to legalize operation 'other.op'\n  in mine, there is no pattern for it"]
    );
    let analysis = Custom::new(Mode::Analysis).run(MIXED);
    analysis.assert_ops("old.op\nother.op");
    assert_eq!(analysis.preview.steps[0].converted.len(), 1);
}

#[test]
fn an_op_entry_beats_its_dialect_even_if_it_abstains() {
    let legal = Custom::new(Mode::Partial).with_target(|target| target.ops("old.op", Legality::Legal));
    legal.run(MIXED).assert_ops("old.op\nother.op");
    let abstains = Custom::new(Mode::Partial).with_target(|target| target.ops("old.odd", Legality::when(|_, _| None)));
    abstains.run(r#""old.odd"() : () -> ()"#).assert_ops("old.odd");
}

#[test]
fn the_newest_judge_is_asked_first() {
    let custom = Custom::new(Mode::Partial).with_target(|target| {
        let keeps = Legality::when(|op, _| op.has_attr("keep").then_some(true));
        target.ops("old.op", Legality::when(|_, _| Some(false))).ops("old.op", keeps)
    });
    custom.run(r#""old.op"() : () -> ()  "old.op"() {keep} : () -> ()"#).assert_ops("new.op\nold.op");
}

#[test]
fn nothing_inside_a_recursively_legal_op_is_visited() {
    let custom = Custom::new(Mode::Partial).with_target(|target| target.recursive("new.scope", Legality::Legal));
    custom.run(r#""new.scope"() ({ "old.odd"() : () -> () }) : () -> ()"#).assert_ops("new.scope\nold.odd");
}

#[test]
fn a_stuck_product_undoes_its_pattern_and_the_next_is_tried() {
    let mut custom = Custom::new(Mode::Partial);
    custom.rename("old.op", "other.op");
    custom.run(MIXED).assert_ops("new.op\nother.op");
}

#[test]
fn the_error_follows_the_chain_of_products() {
    let mut custom = Custom::new(Mode::Partial);
    custom.rename("old.first", "old.second");
    custom.rename("old.second", "old.first");
    assert_eq!(
        custom.run(r#""old.first"() : () -> ()"#).errors(),
        [
            "\"old.first\": failed to legalize operation 'old.first' that was explicitly marked illegal\n  in mine, its pattern \
          makes 'old.second', which is stuck: its pattern makes 'old.first', which is stuck: its pattern leads back to it"
        ]
    );
}

#[test]
fn an_argument_may_become_several_or_none() {
    let text = r#""old.scope"() ({ ^entry(%pair: tuple<i1, f32>, %none: tuple<>):
                    "old.op"(%pair, %none) : (tuple<i1, f32>, tuple<>) -> ()
                    "other.op"(%pair, %none) : (tuple<i1, f32>, tuple<>) -> ()
                  }) : () -> ()"#;
    Custom::new(Mode::Partial).run(text).assert_ops(
        "new.scope
         ^(%0: i1, %1: f32)
         cast %0 %1 -> %2: tuple<i1, f32>
         cast -> %3: tuple<>
         new.op %0 %1
         other.op %2 %3",
    );
}

#[test]
fn a_conversion_fails_for_want_of_each_kind_of_materialization() {
    let text = r#""old.scope"() ({ ^entry(%argument: i8):
                    %kept = "other.op"(%argument) : (i8) -> i8
                    %converted = "old.op"(%kept) : (i8) -> i8
                    "other.op"(%converted) : (i8) -> ()
                  }) : () -> ()"#;
    for (kind, types, value) in [
        (MaterializationKind::Argument, "('i16') to ('i8')", "%argument"),
        (MaterializationKind::Target, "('i8') to ('i16')", "%kept"),
        (MaterializationKind::Source, "('i16') to ('i8')", "%converted"),
    ] {
        let run = Custom { types: Flatten { missing: Some(kind) }, ..Custom::new(Mode::Partial) }.run(text);
        let [error] = &run.errors()[..] else { panic!("{:?}", run.errors()) };
        assert_eq!(run.preview.ending, Ending::Failed(0));
        assert!(error.contains(&format!("unresolved materialization from {types} that remained live")), "{error}");
        assert!(error.contains(&format!("{kind} materialization: {value} ")), "{error}");
    }
}

#[test]
fn splitting_a_block_from_either_side_can_be_undone() {
    let text = r#""other.scope"() ({ "other.br"()[^loop] : () -> ()
                  ^loop(%x: i1):
                    "other.split"(%x) : (i1) -> ()  "other.a"() : () -> ()  "other.b"() : () -> ()
                    "other.split"(%x) : (i1) -> ()  "other.br"()[^loop] : () -> ()
                  }) : () -> ()"#;
    let mut custom = Custom::new(Mode::Partial);
    custom.patterns.add("other.split", |rewriter, matched| {
        rewriter.split_block(matched.op)?;
        Err(Cause::Declined("it changed its mind"))
    });
    let run = custom.run(text);
    let edges =
        |ir: &ir::Ir| ir.walk(ir.root()).flat_map(|op| ir[op].successors()).map(|to| to.block).collect::<Vec<_>>();
    run.assert_ops(&run.ops(run.source()).join("\n"));
    assert_eq!(edges(&run.preview.ir), edges(run.source()));
}
