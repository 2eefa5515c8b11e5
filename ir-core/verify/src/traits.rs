//! The native traits that look only at an op's types and attributes.

use ir::{Checked, Context, DYNAMIC, Op, Rule, Type, Values, ensure_plain};

use crate::constraints::{operand_segments, result_segments};
use crate::{Hook, Shape, broadcast_shape, compatible_dims, compatible_shape, compatible_shapes};

pub(crate) fn of_types(name: &str) -> Option<Hook> {
    Some(match name {
        "AttrSizedOperandSegments" => operand_segments,
        "AttrSizedResultSegments" => result_segments,
        "SameTypeOperands" => same_operand_type,
        "SameOperandsShape" => same_operand_shape,
        "SameOperandsElementType" => same_operand_element,
        "SameOperandsAndResultType" => same_type,
        "SameOperandsAndResultShape" => same_shape,
        "SameOperandsAndResultElementType" => same_element,
        "SameOperandsAndResultRank" => same_rank,
        "Elementwise" => elementwise,
        "ResultsBroadcastableShape" => broadcastable,
        "OperandsAreFloatLike" => |op| all_scalars(op, op.operands(), Type::is_float, "a float type"),
        "ResultsAreFloatLike" => |op| all_scalars(op, op.results(), Type::is_float, "a floating point type"),
        "OperandsAreSignlessIntegerLike" => {
            |op| all_scalars(op, op.operands(), is_signless, "an integer or index type")
        }
        "ResultsAreSignlessIntegerLike" => |op| all_scalars(op, op.results(), is_signless, "an integer or index type"),
        "ResultsAreBoolLike" => {
            |op| all_scalars(op, op.results(), |ty, cx| ty.integer_width(cx) == Some(1), "a bool result type")
        }
        _ => return None,
    })
}

/// Whether a trait or interface is known to check nothing, or nothing beyond what is checked on every op.
pub(crate) fn has_no_verifier(name: &str) -> bool {
    #[rustfmt::skip]
    const NAMES: &[&str] = &[
        "AMXIntrinsicOp", "AffineScope", "AlignmentAttrOpInterface", "AlwaysSpeculatableImplTrait",
        "AnchorLayoutInterface", "ArgAndResultAttrsOpInterface", "ArithFastMathInterface",
        "ArithIntegerOverflowFlagsInterface", "ArithRoundingModeInterface", "AsyncOpInterface",
        "AutomaticAllocationScope", "BasicPtxBuilderInterface", "BufferizableOpInterface", "BytecodeOpInterface",
        "CallOpInterface", "CallableOpInterface", "ConditionallySpeculatable", "ConstantLike",
        "DerivedAttributeOpInterface", "DestructurableAccessorOpInterface", "DestructurableAllocationOpInterface",
        "DisjointFlagInterface", "DistinctObjectsTrait", "ExactFlagInterface", "FPExceptionBehaviorOpInterface",
        "FastmathFlagsInterface", "HasDefaultDLTIDataLayout", "HasOnlyGraphRegion", "HasParallelRegion",
        "HasRecursiveMemoryEffects", "InferIntRangeInterface", "InferShapedTypeOpAdaptor", "InferShapedTypeOpInterface",
        "InferStridedMetadataOpInterface", "InferTypeOpAdaptor", "IntegerOverflowFlagsInterface", "IsCommutative",
        "IsIdempotent", "IsInvolution", "IsIsolatedFromAbove", "MemRefsNormalizable", "MemoryEffectOpInterface",
        "MemorySpaceCastConsumerOpInterface", "NoTerminator", "NonNegFlagInterface", "OneToOneIntrinsicOpInterface",
        "OpAsmOpInterface", "ParallelCombiningOpInterface", "PromotableAllocationOpInterface",
        "PromotableMemOpInterface", "PromotableOpInterface", "RecursivelySpeculatableImplTrait",
        "RegionBranchTerminatorOpInterface", "RegionKindInterface", "ReifyRankedShapedTypeOpInterface", "ReturnLike",
        "RoundingModeOpInterface", "SafeMemorySlotAccessOpInterface", "Scalarizable", "SelectLikeOpInterface",
        "Tensorizable", "TilingInterface", "VectorUnrollOpInterface", "Vectorizable", "ViewLikeOpInterface",
        "X86IntrinsicOp",
        // Those of SPIR-V.
        "ExplicitLodOpInterface", "FetchOpInterface", "ImplicitLodOpInterface", "QueryCapabilityInterface",
        "QueryExtensionInterface", "QueryMaxVersionInterface", "QueryMinVersionInterface", "SamplingOpInterface",
        "SignedOp", "UnsignedOp", "UsableInSpecConstantOp",
    ];
    NAMES.contains(&name)
}

/// A dialect's type may be shaped or a float by an interface. Those that we cannot see into make the view unsure.
fn types(op: Op<'_>, values: Values<'_>) -> impl Iterator<Item = Type> + Clone {
    values.types().inspect(move |&ty| doubt_by_interface(op, ty))
}

fn doubt_by_interface(op: Op<'_>, ty: Type) {
    let cx = op.cx();
    let def = ty.element_or_self(cx).instance(cx).and_then(|instance| cx.registry.type_def(instance.def));
    op.view.doubt_if(def.is_some_and(|def| def.has_trait("ShapedType") || def.has_trait("FloatType")));
}

fn all_types(op: Op<'_>) -> impl Iterator<Item = Type> + Clone {
    types(op, op.results()).chain(types(op, op.operands()))
}

fn all_equal<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items.next().is_none_or(|first| items.all(|item| item == first))
}

fn has_operands(op: Op<'_>) -> Checked {
    require!(op, !op.operands().is_empty(), "expected 1 or more operands, but found 0");
    Some(())
}

fn has_operands_and_results(op: Op<'_>) -> Checked {
    has_operands(op)?;
    require!(op, !op.results().is_empty(), "expected 1 or more results");
    Some(())
}

fn same_operand_type(op: Op<'_>) -> Checked {
    require!(op, all_equal(op.operands().types()), "requires all operands to have the same type");
    Some(())
}

fn same_operand_shape(op: Op<'_>) -> Checked {
    has_operands(op)?;
    require!(op, compatible_shapes(op.cx(), types(op, op.operands())), "requires the same shape for all operands");
    Some(())
}

fn same_operand_element(op: Op<'_>) -> Checked {
    has_operands(op)?;
    let elements = types(op, op.operands()).map(|ty| ty.element_or_self(op.cx()));
    require!(op, all_equal(elements), "requires the same element type for all operands");
    Some(())
}

fn same_type(op: Op<'_>) -> Checked {
    has_operands_and_results(op)?;
    let cx = op.cx();
    let first = op.result_at(0)?.ty();
    for ty in all_types(op).filter(|&ty| ty != first) {
        let fits = ty.element_or_self(cx) == first.element_or_self(cx) && compatible_shape(cx, ty, first);
        require!(op, fits, "requires the same type for all operands and results");
        let fits = first.encoding(cx).is_none() || first.encoding(cx) == ty.encoding(cx);
        require!(op, fits, "requires the same encoding for all operands and results");
    }
    Some(())
}

fn same_shape(op: Op<'_>) -> Checked {
    has_operands_and_results(op)?;
    let shaped = op.results().types().chain(op.operands().types()).map(|ty| ty.as_builtin_shaped(op.cx()));
    let shaped = shaped.inspect(|&ty| doubt_by_interface(op, ty));
    require!(op, compatible_shapes(op.cx(), shaped), "requires the same shape for all operands and results");
    Some(())
}

fn same_element(op: Op<'_>) -> Checked {
    has_operands_and_results(op)?;
    let elements = all_types(op).map(|ty| ty.element_or_self(op.cx()));
    require!(op, all_equal(elements), "requires the same element type for all operands and results");
    Some(())
}

fn same_rank(op: Op<'_>) -> Checked {
    has_operands(op)?;
    let rank = |ty: Type| ty.rank(op.cx());
    require!(op, all_equal(types(op, op.operands()).filter_map(rank)), "operands don't have matching ranks");
    require!(op, all_equal(all_types(op).filter_map(rank)), "result type has different rank than operands");
    Some(())
}

fn is_signless(ty: Type, cx: &Context) -> bool {
    ty == Type::INDEX || ty.is_signless_integer(cx)
}

fn all_scalars(op: Op<'_>, values: Values<'_>, is_wanted: fn(Type, &Context) -> bool, wanted: &str) -> Checked {
    let cx = op.cx();
    let unwrap = |ty: Type| if ty.is_memref(cx) { ty } else { ty.element_or_self(cx) };
    require!(op, types(op, values).all(|ty| is_wanted(unwrap(unwrap(ty)), cx)), "requires {wanted}");
    Some(())
}

fn elementwise(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let is_mappable = |ty: &Type| ty.is_vector(cx) || ty.is_tensor(cx);
    let operands = types(op, op.operands()).filter(is_mappable).count();
    let results = types(op, op.results()).filter(is_mappable).count();
    if operands + results == 0 {
        return Some(());
    }
    require!(op, operands > 0, "if a result is non-scalar, then at least one operand must be non-scalar");
    require!(op, results > 0, "if an operand is non-scalar, then there must be at least one non-scalar result");
    require!(op, results == op.results().len(), "if an operand is non-scalar, then all results must be non-scalar");
    let mappable = all_types(op).filter(is_mappable);
    let classes = mappable.clone().map(|ty| (ty.is_vector(cx), ty.shape(cx).is_some()));
    let fit = all_equal(classes) && compatible_shapes(cx, mappable);
    require!(op, fit, "all non-scalar operands/results must have the same shape and base type");
    Some(())
}

fn broadcastable(op: Op<'_>) -> Checked {
    let cx = op.cx();
    let is_mixed = all_types(op).any(|ty| ty.is_tensor(cx)) && all_types(op).any(|ty| ty.is_vector(cx));
    ensure_plain!(op, !is_mixed, "cannot broadcast vector with tensor");
    let shapes = |values| types(op, values).filter(|ty| ty.is_tensor(cx)).filter_map(|ty| ty.shape(cx));
    let Some(wanted) = shapes(op.operands()).try_fold(Shape::new(), |shape, other| broadcast_shape(&shape, other))
    else {
        return op.op_error("operands don't have broadcast-compatible shapes").rule(Rule::Constraint).emit();
    };
    let show = |shape: &[i64]| {
        let sizes = shape.iter().map(|&size| if size == DYNAMIC { "?".to_owned() } else { size.to_string() });
        sizes.collect::<Vec<_>>().join("x")
    };
    for shape in shapes(op.results()) {
        require!(
            op,
            compatible_dims(&wanted, &shape[shape.len().saturating_sub(wanted.len())..]),
            "result type '{}' not broadcast compatible with broadcasted operands's shapes '{}'",
            show(shape),
            show(&wanted)
        );
    }
    Some(())
}
