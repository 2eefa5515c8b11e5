//! The checks of one kind of op, worked out once from its spec and its hooks.

use ir::spec::{Expr, OpSpec, Part, TraitSpec};
use ir::{Checked, Op, OpInfo, OpName, Traits};

use crate::checker::Checker;
use crate::hooks::OpHooks;
use crate::{Hook, Hooks, counts, interfaces, structure, symbols, traits};

#[derive(Default)]
pub(crate) struct Plan {
    pub traits: Traits,
    pub hooks: OpHooks,
    pub before_regions: Vec<Step>,
    /// Those of `before_regions` that look at more than the op's signature.
    pub contextual: Vec<Step>,
    pub after_regions: Vec<Step>,
    /// Whether its regions are graphs, where no hook says.
    pub has_graph_regions: Option<bool>,
    /// The group of operands that each successor gets, where no hook says.
    pub successor_groups: Vec<Option<usize>>,
    /// Whether it has a trait that may have a verifier which we lack.
    has_unknown_trait: bool,
}

#[derive(Clone)]
pub(crate) struct Step {
    pub action: Action,
    /// Whether later steps build on it, so that they cannot run when it is undecided.
    pub is_essential: bool,
}

#[derive(Clone)]
pub(crate) enum Action {
    Hook(Hook),
    Hooks(Vec<Hook>),
    Planned(fn(&mut Checker<'_, '_>) -> Checked),
    WithOps(fn(Op<'_>, &[OpName]) -> Checked, Vec<OpName>),
}

/// What a step looks at, which decides when it runs.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// The op's name, types, attributes and counts.
    Signature,
    Context,
    Regions,
}

impl Plan {
    pub fn new(hooks: &Hooks, info: Option<&OpInfo>) -> Self {
        let Some(OpInfo { name, spec, traits, .. }) = info else { return Self::default() };
        let own = with_stand_ins(hooks.of_op(*name), spec);
        let mut plan = Self { traits: *traits, hooks: own.clone(), ..Self::default() };
        plan.has_graph_regions = match traits.contains(Traits::REGION_KINDS) {
            true => spec.has_trait("HasOnlyGraphRegion").then_some(true),
            false => Some(false),
        };
        // The names of operands are a sure guide only in the bundled dialects, which have a hook where they are not.
        if !spec.has_trait("CallOpInterface") && spec.origin.is_none() {
            let successors = spec.successors.iter().take_while(|successor| !successor.variadic);
            plan.successor_groups = successors.map(|to| spec.operand_index(&format!("{}Operands", to.name))).collect();
        }

        let (structural, others) = spec.traits.split_at(spec.structural_traits.min(spec.traits.len()));
        plan.push(Reach::Signature, Step { action: Action::Hook(counts::check), is_essential: true });
        structural.iter().for_each(|structural| plan.add_trait(hooks, spec, structural));
        let constraints = Action::Planned(|checker| checker.check_constraints());
        let looks_around = spec.predicates.iter().any(|constraint| mentions_op(&constraint.predicate))
            || spec.regions.iter().any(|region| is_native(&region.constraint.predicate));
        let reach = if looks_around { Reach::Context } else { Reach::Signature };
        plan.push(reach, Step { action: constraints, is_essential: true });
        others.iter().for_each(|other| plan.add_trait(hooks, spec, other));
        plan.add_hooks(Reach::Context, &own.verify);
        plan.add_hooks(Reach::Regions, &own.regions);
        plan
    }

    fn add_trait(&mut self, hooks: &Hooks, spec: &OpSpec, added: &TraitSpec) {
        let name = added.name.as_str();
        let built_in = self.built_in_step(spec, added);
        let hooked = hooks.traits.get(name);
        let is_implied = name == "InferTypeOpInterface" && !spec.result_rules.is_empty();
        self.has_unknown_trait |=
            built_in.is_none() && hooked.is_none() && !is_implied && !traits::has_no_verifier(name);
        if let Some((reach, action)) = built_in {
            self.has_unknown_trait |= self.lacks_model(name);
            self.push(reach, Step { action, is_essential: name.starts_with("AttrSized") });
        }
        if let Some(hooked) = hooked {
            self.add_hooks(Reach::Context, &hooked.before_regions);
            self.add_hooks(Reach::Regions, &hooked.after_regions);
        }
    }

    fn built_in_step(&self, spec: &OpSpec, added: &TraitSpec) -> Option<(Reach, Action)> {
        use Action::{Hook, Planned};
        use Reach::{Context, Regions, Signature};
        // An argument without a dot is a C++ class whose op we could not find.
        let with_ops = |check| {
            let ops = added.arguments.iter().map(|name| name.contains('.').then(|| OpName::new(name)));
            ops.collect::<Option<Vec<_>>>().filter(|ops| !ops.is_empty()).map(|ops| Action::WithOps(check, ops))
        };
        Some(match added.name.as_str() {
            "IsTerminator" => (Context, Hook(structure::is_last)),
            "HasParent" => (Context, with_ops(structure::has_parent)?),
            "SingleBlock" => (Context, Hook(structure::single_block)),
            "SingleBlockImplicitTerminator" => (Regions, with_ops(structure::ends_with)?),
            "NoRegionArguments" => (Context, Hook(structure::no_region_arguments)),
            "AtMostOneChildOf" => (Context, with_ops(structure::at_most_one_child)?),
            "SymbolTable" => (Regions, Hook(symbols::table)),
            "SymbolOpInterface" => (Context, Planned(symbols::symbol)),
            "FunctionOpInterface" => (Context, Planned(interfaces::function)),
            "BranchOpInterface" => (Context, Planned(interfaces::branch)),
            "WeightedBranchOpInterface" => (Context, Hook(interfaces::branch_weights)),
            "WeightedRegionBranchOpInterface" => (Context, Hook(interfaces::region_weights)),
            "RegionBranchOpInterface" => (Regions, Planned(interfaces::region_branch)),
            "LoopLikeOpInterface" => (Regions, Planned(interfaces::loop_like)),
            "InParallelOpInterface" => (Context, Hook(interfaces::in_parallel)),
            "CastOpInterface" => (Signature, Planned(interfaces::cast)),
            "ShapedDimOpInterface" => (Signature, Hook(interfaces::shaped_dim)),
            "OffsetSizeAndStrideOpInterface" => (Context, Planned(interfaces::slice)),
            "DestinationStyleOpInterface" => (Regions, Planned(interfaces::destination_style)),
            "InferTypeOpInterface" if self.hooks.infer_results.is_some() || self.hooks.infer_from_types.is_some() => {
                (Regions, Planned(interfaces::inferred_results))
            }
            // ODS lists the interface last when it derives it.
            "InferTypeOpInterface" if spec.has_trait("SameOperandsAndResultType") && !spec.result_rules.is_empty() => {
                (Signature, Planned(interfaces::inferred_results))
            }
            name => (Signature, Hook(traits::of_types(name)?)),
        })
    }

    fn lacks_model(&self, interface: &str) -> bool {
        let hooks = &self.hooks;
        match interface {
            "BranchOpInterface" => hooks.successor_operands.is_none(),
            "RegionBranchOpInterface" => hooks.region_edges.is_none(),
            "LoopLikeOpInterface" => hooks.loop_types.is_none(),
            "CastOpInterface" => hooks.cast_compatible.is_none(),
            "OffsetSizeAndStrideOpInterface" => hooks.slice_ranks.is_none(),
            "DestinationStyleOpInterface" => hooks.destination_inits.is_none(),
            _ => false,
        }
    }

    fn add_hooks(&mut self, reach: Reach, hooks: &[Hook]) {
        if !hooks.is_empty() {
            self.push(reach, Step { action: Action::Hooks(hooks.to_vec()), is_essential: false });
        }
    }

    fn push(&mut self, reach: Reach, step: Step) {
        if reach == Reach::Context {
            self.contextual.push(step.clone());
        }
        if reach == Reach::Regions { self.after_regions.push(step) } else { self.before_regions.push(step) }
    }

    /// Whether it holds every check that MLIR has for the op.
    pub fn covers(&self, spec: &OpSpec) -> bool {
        let is_hand_written = spec.has_verifier || spec.has_region_verifier || !spec.own_methods.is_empty();
        self.hooks.is_complete || !(is_hand_written || self.has_unknown_trait)
    }
}

/// Where an op replaces an interface's default with code that no hook models, the default must not judge it.
fn with_stand_ins(mut hooks: OpHooks, spec: &OpSpec) -> OpHooks {
    if spec.has_own_method("verifyBody") {
        hooks.function_body.get_or_insert(|_| Some(()));
    }
    if spec.has_own_method("areTypesCompatible") {
        hooks.edge_compatible.get_or_insert(|_, _, _| true);
    }
    if spec.has_own_method("isCompatibleReturnTypes") && hooks.infer_results.is_none() {
        hooks.compatible_result.get_or_insert(|_, _, _| true);
    }
    if spec.has_own_method("isDeclaration") && spec.has_trait("FunctionOpInterface") {
        hooks.is_declaration.get_or_insert(|op| op.body().is_none());
    }
    hooks
}

/// Given the op itself, dialect code may look at anything.
fn mentions_op(expr: &Expr) -> bool {
    matches!(expr, Expr::Part(Part::Op | Part::Region(_))) || expr.children().any(mentions_op)
}

/// Only a dialect's own code can look at the ops in a region.
fn is_native(expr: &Expr) -> bool {
    matches!(expr, Expr::Native(..)) || expr.children().any(is_native)
}
