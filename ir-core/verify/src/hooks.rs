//! The table in which dialects put what ODS cannot say: hand-written verifiers, and their models of interfaces.
//!
//! A hook runs only if the op's own ODS constraints held. It must not assume that of any other op. A model may be
//! asked about any op, so it gives `None` where the op does not fit, and the check that asked says nothing.

use ir::{Attr, Checked, Context, HookTable, HookedOps, Op, OpName, Region, Type, Values};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub type Hook = fn(Op<'_>) -> Checked;
/// Gets the full name of a discardable attribute, and its value.
pub type AttributeHook = fn(Op<'_>, &str, Attr) -> Checked;
/// As [`AttributeHook`], for an attribute on an argument or result of a function.
pub type SlotAttributeHook = fn(Op<'_>, Slot, &str, Attr) -> Checked;
pub type Types = SmallVec<[Type; 4]>;

/// A place in a function's signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Argument(usize),
    Result(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub inputs: Types,
    pub results: Types,
}

/// Where control can go within an op that has `RegionBranchOpInterface`.
#[derive(Clone)]
pub struct RegionEdge<'a> {
    /// `None` leaves the op.
    pub to: Option<Region<'a>>,
    /// The types of the arguments or results that receive the forwarded values.
    pub inputs: Types,
}

pub type RegionEdges<'a> = SmallVec<[RegionEdge<'a>; 2]>;

impl<'a> RegionEdge<'a> {
    /// Into a region, whose arguments after the first `skipped` receive values.
    pub fn enter(region: Region<'a>, skipped: usize) -> Self {
        let arguments = region.entry().into_iter().flat_map(|block| block.argument_types());
        Self { to: Some(region), inputs: arguments.skip(skipped).collect() }
    }

    /// Out of the op, all of whose results receive values.
    pub fn leave(op: Op<'a>) -> Self {
        Self { to: None, inputs: op.results().types().collect() }
    }
}

/// What a branch passes to one successor.
#[derive(Clone, Copy)]
pub struct SuccessorOperands<'a> {
    /// How many leading arguments the op itself produces.
    pub produced: usize,
    pub forwarded: Values<'a>,
}

impl<'a> From<Values<'a>> for SuccessorOperands<'a> {
    fn from(forwarded: Values<'a>) -> Self {
        Self { produced: 0, forwarded }
    }
}

/// The types of the values that a loop carries.
#[derive(Clone, Debug, Default)]
pub struct LoopTypes {
    pub inits: Types,
    pub iter_args: Types,
    /// `None` for a loop that has no notion of them.
    pub yielded: Option<Types>,
    pub results: Option<Types>,
}

#[derive(Default)]
pub struct Hooks {
    ops: HookTable<Entry>,
    pub(crate) traits: FxHashMap<&'static str, TraitHooks>,
    pub(crate) attributes: FxHashMap<&'static str, AttributeHook>,
    pub(crate) slot_attributes: FxHashMap<&'static str, SlotAttributeHook>,
}

#[derive(Clone, Default)]
pub(crate) struct TraitHooks {
    pub before_regions: Vec<Hook>,
    pub after_regions: Vec<Hook>,
}

macro_rules! models {
    ($($(#[$doc:meta])* $name:ident: $model:ty;)*) => {
        #[derive(Clone, Default)]
        pub(crate) struct OpHooks {
            pub verify: Vec<Hook>,
            pub regions: Vec<Hook>,
            pub symbol_uses: Vec<Hook>,
            pub is_complete: bool,
            $(pub $name: Option<$model>,)*
        }

        /// What one call added for an op.
        #[derive(Clone, Copy)]
        #[expect(non_camel_case_types, reason = "a model's variant has the name of its field")]
        enum Entry {
            Verify(Hook),
            Regions(Hook),
            SymbolUses(Hook),
            Complete,
            $($name($model),)*
        }

        impl Hooks {
            pub(crate) fn of_op(&self, op: OpName) -> OpHooks {
                let mut hooks = OpHooks::default();
                for entry in self.ops.all(op) {
                    match entry {
                        Entry::Verify(hook) => hooks.verify.push(hook),
                        Entry::Regions(hook) => hooks.regions.push(hook),
                        Entry::SymbolUses(hook) => hooks.symbol_uses.push(hook),
                        Entry::Complete => hooks.is_complete = true,
                        $(Entry::$name(model) => hooks.$name = Some(model),)*
                    }
                }
                hooks
            }
        }

        impl Hooks {$(
            $(#[$doc])*
            pub fn $name(&mut self, ops: impl Into<HookedOps>, model: $model) -> &mut Self {
                self.add(ops.into(), Entry::$name(model))
            }
        )*}
    };
}

models! {
    /// `FunctionOpInterface`. By default it is the builtin function type in `function_type`.
    signature: fn(Op<'_>) -> Option<Signature>;
    /// `verifyType` of a function. It runs before the attributes of arguments and results are checked.
    function_type: Hook;
    /// Replaces the check that a function's entry block matches its signature (`verifyBody`).
    function_body: Hook;
    /// `isDeclaration` of a symbol. A declaration may not be public. By default only a function is one, if it has no
    /// body and defines that method.
    is_declaration: fn(Op<'_>) -> bool;
    /// `getSuccessorRegions`, from a region or, given `None`, from outside the op.
    region_edges: for<'a> fn(Op<'a>, Option<Region<'a>>) -> Option<RegionEdges<'a>>;
    /// `getEntrySuccessorOperands`, for an edge into a region or, given `None`, past them all. None by default.
    entry_operands: for<'a> fn(Op<'a>, Option<Region<'a>>) -> Option<Values<'a>>;
    /// What a `RegionBranchTerminatorOpInterface` op forwards. By default, all operands of a `ReturnLike` op.
    terminator_operands: for<'a> fn(Op<'a>) -> Option<Values<'a>>;
    /// `BranchOpInterface`, by the successor's index. By default the successor `x` of an op that is no call gets the
    /// operands `xOperands`.
    successor_operands: for<'a> fn(Op<'a>, usize) -> Option<SuccessorOperands<'a>>;
    /// `areTypesCompatible` of a branch or region branch. By default the types along an edge must be equal.
    edge_compatible: fn(&Context, Type, Type) -> bool;
    /// `RegionKindInterface`, by the region's index. By default `HasOnlyGraphRegion` decides, and the regions of
    /// other ops with the interface are not checked for dominance.
    is_graph_region: fn(Op<'_>, usize) -> bool;
    /// `LoopLikeOpInterface`.
    loop_types: fn(Op<'_>) -> Option<LoopTypes>;
    /// `getDpsInits` of `DestinationStyleOpInterface`.
    destination_inits: for<'a> fn(Op<'a>) -> Option<Values<'a>>;
    /// `areCastCompatible` of a `CastOpInterface` op with one operand and one result.
    cast_compatible: fn(&Context, Type, Type) -> bool;
    /// `getArrayAttrMaxRanks` of `OffsetSizeAndStrideOpInterface`: how many offsets, sizes and strides there must be.
    slice_ranks: fn(Op<'_>) -> Option<[usize; 3]>;
    /// A hand-written `inferReturnTypes`. It may report why inference fails.
    infer_results: fn(Op<'_>) -> Option<Types>;
    /// As `infer_results`, for inference that needs only types and attributes, which the parser can use too.
    infer_from_types: ir::InferResults;
    /// `isCompatibleReturnTypes`, for an inferred and an actual type. By default they must be equal.
    compatible_result: fn(&Context, Type, Type) -> bool;
}

impl Hooks {
    /// A hand-written `verify`. An op's hooks run in the order they were added, until one gives `None`.
    pub fn op(&mut self, ops: impl Into<HookedOps>, hook: Hook) -> &mut Self {
        self.add(ops.into(), Entry::Verify(hook))
    }

    /// A hand-written `verifyRegions`. It runs after the traits that look into regions.
    pub fn regions(&mut self, ops: impl Into<HookedOps>, hook: Hook) -> &mut Self {
        self.add(ops.into(), Entry::Regions(hook))
    }

    /// A hand-written `verifySymbolUses`. It runs last.
    pub fn symbol_uses(&mut self, ops: impl Into<HookedOps>, hook: Hook) -> &mut Self {
        self.add(ops.into(), Entry::SymbolUses(hook))
    }

    /// Says that hooks and models cover all of these ops' hand-written checks, those of their traits included.
    pub fn complete(&mut self, ops: impl Into<HookedOps>) -> &mut Self {
        self.add(ops.into(), Entry::Complete)
    }

    /// [`Hooks::op`] and [`Hooks::complete`], for ops whose `verify` is all that is missing.
    pub fn whole_ops(&mut self, ops: &[(&'static str, Hook)]) -> &mut Self {
        for &(name, hook) in ops {
            self.op(name, hook).complete(name);
        }
        self
    }

    /// The verifier of a trait or interface, by its C++ name without a namespace.
    pub fn op_trait(&mut self, name: &'static str, hook: Hook) -> &mut Self {
        self.traits.entry(name).or_default().before_regions.push(hook);
        self
    }

    /// As [`Hooks::op_trait`], for `verifyRegionTrait` and interfaces with `verifyWithRegions`.
    pub fn region_trait(&mut self, name: &'static str, hook: Hook) -> &mut Self {
        self.traits.entry(name).or_default().after_regions.push(hook);
        self
    }

    /// `verifyOperationAttribute`: checks each `dialect.name` attribute on any op.
    pub fn dialect_attribute(&mut self, dialect: &'static str, hook: AttributeHook) -> &mut Self {
        self.attributes.insert(dialect, hook);
        self
    }

    /// `verifyRegionArgAttribute` and `verifyRegionResultAttribute`.
    pub fn slot_attribute(&mut self, dialect: &'static str, hook: SlotAttributeHook) -> &mut Self {
        self.slot_attributes.insert(dialect, hook);
        self
    }

    fn add(&mut self, ops: HookedOps, entry: Entry) -> &mut Self {
        self.ops.add(ops, entry);
        self
    }
}
