//! Ops that the invocations of a group run together.

use ir::{Checked, Op, Signedness, Traits, ensure, op_set};
use verify::Hooks;

use super::{constant_int, enclosing_module, is_defined_by, operand_type, whole};
use crate::enum_attrs::keyword;
use crate::spirv::attributes::target_version;

const SCOPED: [&str; 14] = [
    "spirv.GroupFAdd",
    "spirv.GroupFMax",
    "spirv.GroupFMin",
    "spirv.GroupIAdd",
    "spirv.GroupNonUniformBallot",
    "spirv.GroupNonUniformBallotFindLSB",
    "spirv.GroupNonUniformBallotFindMSB",
    "spirv.GroupNonUniformElect",
    "spirv.GroupSMax",
    "spirv.GroupSMin",
    "spirv.GroupUMax",
    "spirv.GroupUMin",
    "spirv.KHR.GroupFMul",
    "spirv.KHR.GroupIMul",
];

const CLUSTERED: [&str; 17] = [
    "spirv.GroupNonUniformBitwiseAnd",
    "spirv.GroupNonUniformBitwiseOr",
    "spirv.GroupNonUniformBitwiseXor",
    "spirv.GroupNonUniformFAdd",
    "spirv.GroupNonUniformFMax",
    "spirv.GroupNonUniformFMin",
    "spirv.GroupNonUniformFMul",
    "spirv.GroupNonUniformIAdd",
    "spirv.GroupNonUniformIMul",
    "spirv.GroupNonUniformLogicalAnd",
    "spirv.GroupNonUniformLogicalOr",
    "spirv.GroupNonUniformLogicalXor",
    "spirv.GroupNonUniformRotateKHR",
    "spirv.GroupNonUniformSMax",
    "spirv.GroupNonUniformSMin",
    "spirv.GroupNonUniformUMax",
    "spirv.GroupNonUniformUMin",
];

const SHUFFLES: [&str; 4] = [
    "spirv.GroupNonUniformShuffle",
    "spirv.GroupNonUniformShuffleDown",
    "spirv.GroupNonUniformShuffleUp",
    "spirv.GroupNonUniformShuffleXor",
];

pub(super) fn register(hooks: &mut Hooks) {
    whole(hooks, SCOPED, scope);
    whole(hooks, CLUSTERED, cluster);
    whole(hooks, SHUFFLES, shuffle);
    whole(hooks, "spirv.GroupBroadcast", broadcast);
    whole(hooks, "spirv.GroupNonUniformBroadcast", non_uniform_broadcast);
}

fn scope(op: Op<'_>) -> Checked {
    let is_group = matches!(keyword(op, "execution_scope")?, "Workgroup" | "Subgroup");
    ensure!(op, is_group, "execution scope must be 'Workgroup' or 'Subgroup'");
    Some(())
}

fn cluster(op: Op<'_>) -> Checked {
    scope(op)?;
    let Some(size) = op.operand("cluster_size") else {
        let needs_size = keyword(op, "group_operation") == Some("ClusteredReduce");
        ensure!(op, !needs_size, "cluster size operand must be provided for 'ClusteredReduce' group operation");
        return Some(());
    };
    let size = constant_int(size);
    ensure!(op, size.is_some(), "cluster size operand must come from a constant op");
    ensure!(op, size?.cast_unsigned().is_power_of_two(), "cluster size operand must be a power of two");
    Some(())
}

fn shuffle(op: Op<'_>) -> Checked {
    scope(op)?;
    let is_signed = op.operand_at(1)?.ty().signedness(op.cx()) == Some(Signedness::Signed);
    ensure!(op, !is_signed, "second operand must be a singless/unsigned integer");
    Some(())
}

fn broadcast(op: Op<'_>) -> Checked {
    scope(op)?;
    let count = operand_type(op, "localid")?.element_count(op.cx())?;
    ensure!(
        op,
        matches!(count, 2 | 3),
        "localid is a vector and can be with only  2 or 3 components, actual number is {count}"
    );
    Some(())
}

fn non_uniform_broadcast(op: Op<'_>) -> Checked {
    scope(op)?;
    let around = std::iter::successors(enclosing_module(op), |op| op.parent());
    let mut targets = around.filter(|op| op.has(Traits::SYMBOL_TABLE)).filter_map(|op| op.attr("spirv.target_env"));
    let version = targets.find_map(|target| target_version(op.cx(), target)).unwrap_or("v1.0");
    let constants = op_set!["spirv.Constant", "spirv.mlir.referenceof"];
    let is_allowed = version >= "v1.5" || is_defined_by(op.operand("id")?, constants);
    ensure!(op, is_allowed, "id must be the result of a constant op");
    Some(())
}
