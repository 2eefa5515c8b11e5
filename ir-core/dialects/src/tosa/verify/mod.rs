//! The verifiers of `tosa`.
//!
//! Models have tens of thousands of these ops, so a check takes its operands by position and allocates nothing unless
//! it fails. Sizes are combined in 128 bits, where they cannot overflow.

mod block_scaled;
mod control;
mod elementwise;
mod layout;
mod quantized;
mod reductions;
mod sampling;
mod shapes;
mod windows;

use ir::{Checked, Context, DYNAMIC, Op, Type, ensure};
use verify::Hooks;

use super::types::is_uniform;

pub(super) fn register(hooks: &mut Hooks) {
    block_scaled::register(hooks);
    control::register(hooks);
    elementwise::register(hooks);
    layout::register(hooks);
    quantized::register(hooks);
    reductions::register(hooks);
    sampling::register(hooks);
    shapes::register(hooks);
    windows::register(hooks);
    hooks.complete(ops![
        abs add add_shape apply_scale argmax arithmetic_right_shift avg_pool2d bitwise_and bitwise_not bitwise_or
        bitwise_xor cast cast_from_block_scaled cast_to_block_scaled ceil clamp clz concat concat_shape cond_if const
        const_shape conv2d conv3d cos custom depthwise_conv2d dim div_ceil_shape div_floor_shape equal erf exp
        exp2_shape fft2d floor gather greater greater_equal identity intdiv log log2_ceil_shape log2_floor_shape
        logical_and logical_left_shift logical_not logical_or logical_right_shift logical_xor matmul
        matmul_t_block_scaled max_pool2d max_shape maximum min_shape minimum mod_shape mul mul_shape negate pad pow
        reciprocal reduce_all reduce_any reduce_max reduce_min reduce_product reduce_sum rescale reshape resize reverse
        rfft2d rsqrt scatter select sigmoid sin slice slice_shape sub sub_shape table tanh tile transpose
        transpose_conv2d variable variable_read variable_write while_loop yield
    ]);
}

/// The types of the first `N` operands, and of the first result.
fn signature<const N: usize>(op: Op<'_>) -> Option<([Type; N], Type)> {
    let mut types = op.operands().types();
    let operands = std::array::from_fn(|_| types.next().unwrap_or(Type::UNKNOWN));
    Some((operands, op.result_at(0)?.ty()))
}

/// The sizes of a tensor that ODS has held to rank `N`. Those of an unranked one are dynamic.
fn dims<const N: usize>(cx: &Context, ty: Type) -> [i64; N] {
    ty.shape(cx).and_then(|shape| shape.try_into().ok()).unwrap_or([DYNAMIC; N])
}

fn array<const N: usize>(op: Op<'_>, name: &str) -> Option<[i64; N]> {
    op.dense_array_attr(name)?.try_into().ok()
}

/// The entries of the shape operand at `index`, if it is a constant.
fn constant_shape(op: Op<'_>, index: usize) -> Option<smallvec::SmallVec<[i64; 8]>> {
    super::syntax::sizes(op.cx(), op.operand_at(index)?.constant()?)
}

/// The first element of the integer tensor at `index`, if it is a constant.
fn constant_scalar(op: Op<'_>, index: usize) -> Option<i64> {
    op.operand_at(index)?.constant()?.as_dense_ints(op.cx())?.next()
}

/// MLIR compares only numbers and uniformly quantized types here.
fn same_elements(op: Op<'_>, input: Type, output: Type) -> Checked {
    let cx = op.cx();
    let (input, output) = (input.element(cx)?, output.element(cx)?);
    let is_compared = |ty: Type| ty.is_integer_or_index(cx) || ty.is_float(cx) || is_uniform(cx, ty);
    ensure!(
        op,
        input == output || !is_compared(input) || !is_compared(output),
        "expect input and output to have same element type, got {} and {}",
        input.quoted(cx),
        output.quoted(cx)
    );
    Some(())
}

/// [`same_elements`] for the first operand and the result.
fn keeps_elements(op: Op<'_>) -> Checked {
    let ([input], output) = signature(op)?;
    same_elements(op, input, output)
}
