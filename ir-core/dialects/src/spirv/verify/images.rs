//! Ops on images, and the optional operands that many of them take.

use ir::{Checked, Op, Type, def_name, ensure_plain};
use verify::Hooks;

use super::{operand_type, result_type, whole};
use crate::params::held_type;
use crate::spirv::enums::has_bit;
use crate::spirv::types::ImageProperty::{Arrayed, Dim, SamplerUse, Sampling};
use crate::spirv::types::components;

pub(super) fn register(hooks: &mut Hooks) {
    let with_operands = [
        "spirv.ImageDrefGather",
        "spirv.ImageFetch",
        "spirv.ImageRead",
        "spirv.ImageSampleExplicitLod",
        "spirv.ImageSampleImplicitLod",
        "spirv.ImageSampleProjDrefImplicitLod",
        "spirv.ImageWrite",
    ];
    whole(hooks, with_operands, image_operands);
    whole(hooks, "spirv.ImageQuerySize", query_size);
}

fn image_operands(op: Op<'_>) -> Checked {
    let (cx, bits) = (op.cx(), op.attr("image_operands"));
    let mut arguments = op.operand_group("operand_arguments").types();
    let first = op.operand_at(0)?.ty();
    let image = held_type(cx, first, def_name!("spirv.sampled_image")).unwrap_or(first);
    if bits.is_none() {
        let message = "the Image Operands should encode what operands follow, as per Image Operands";
        ensure_plain!(op, arguments.len() == 0, "{message}");
        return Some(());
    }
    let [has_bias, has_level, has_gradient] = ["Bias", "Lod", "Grad"].map(|bit| has_bit(cx, bits, bit));
    ensure_plain!(op, !(has_level && has_gradient), "it is invalid to set both the Lod and Grad bits");
    let is_explicit = op.has_trait("ExplicitLodOpInterface");
    if has_bias {
        ensure_plain!(op, op.has_trait("ImplicitLodOpInterface"), "Bias is only valid with implicit-lod instructions");
        ensure_plain!(op, arguments.len() > 0, "Bias operand requires 1 argument");
        ensure_plain!(op, arguments.next()?.is_float(cx), "Bias must be a floating-point type scalar");
        has_levels(op, image, "Bias")?;
    }
    if has_level {
        let is_fetch = op.has_trait("FetchOpInterface");
        ensure_plain!(op, is_explicit || is_fetch, "Lod is only valid with explicit-lod and fetch instructions");
        ensure_plain!(op, arguments.len() > 0, "Lod operand requires 1 argument");
        let level = arguments.next()?;
        if is_fetch {
            ensure_plain!(op, level.is_integer(cx), "for fetch operations, Lod must be an integer type scalar");
        } else {
            ensure_plain!(op, level.is_float(cx), "for sampling operations, Lod must be a floating-point type scalar");
        }
        has_levels(op, image, "Lod")?;
    }
    if has_gradient {
        ensure_plain!(op, is_explicit, "Grad is only valid with explicit-lod instructions");
        ensure_plain!(op, arguments.len() > 1, "Grad operand requires 2 arguments (scalars or vectors)");
        is_single_sampled(op, image, "Grad")?;
        gradient(op, image, [arguments.next()?, arguments.next()?])?;
    }
    ensure_plain!(op, arguments.len() == 0, "too many image operand arguments have been provided");
    Some(())
}

fn can_have_levels(dim: &str) -> bool {
    matches!(dim, "Dim1D" | "Dim2D" | "Dim3D" | "Cube")
}

fn has_levels(op: Op<'_>, image: Type, operand: &str) -> Checked {
    ensure_plain!(
        op,
        can_have_levels(Dim.of(op.cx(), image)?),
        "{operand} must only be used with an image type that has a dim operand of 1D, 2D, 3D, or Cube"
    );
    is_single_sampled(op, image, operand)
}

fn is_single_sampled(op: Op<'_>, image: Type, operand: &str) -> Checked {
    let is_single = Sampling.of(op.cx(), image)? == "SingleSampled";
    ensure_plain!(op, is_single, "{operand} must only be used with an image type that has a MS operand of 0");
    Some(())
}

/// The component that picks a layer: one or none.
fn layers(op: Op<'_>, image: Type) -> i64 {
    (Arrayed.of(op.cx(), image) == Some("Arrayed")).into()
}

fn gradient(op: Op<'_>, image: Type, parts: [Type; 2]) -> Checked {
    let cx = op.cx();
    let is_uniform = parts.iter().all(|ty| ty.is_vector(cx)) || parts.iter().all(|ty| ty.is_float(cx));
    ensure_plain!(op, is_uniform, "Grad arguments must be a scalar or vector of floating-point type");
    let wanted = operand_type(op, "coordinate")?.element_count(cx).map_or(1, |count| count - layers(op, image));
    ensure_plain!(
        op,
        parts.iter().all(|&ty| components(cx, ty) == wanted),
        "number of components of each Grad argument must equal the number of components in coordinate, minus the array \
         layer component, if present"
    );
    let are_floats = parts.iter().all(|ty| ty.element_or_self(cx).is_float(cx));
    ensure_plain!(op, are_floats, "Grad arguments must be a vector of floating-point type");
    Some(())
}

fn query_size(op: Op<'_>) -> Checked {
    let (cx, image) = (op.cx(), operand_type(op, "image")?);
    let dim = Dim.of(cx, image)?;
    let axes = match dim {
        "Dim1D" | "Buffer" => 1,
        "Dim2D" | "Cube" | "Rect" => 2,
        "Dim3D" => 3,
        _ => op.error("the Dim operand of the image type must be 1D, 2D, 3D, Buffer, Cube, or Rect").emit()?,
    };
    ensure_plain!(
        op,
        !can_have_levels(dim)
            || Sampling.of(cx, image)? == "MultiSampled"
            || SamplerUse.of(cx, image)? != "NeedSampler",
        "if Dim is 1D, 2D, 3D, or Cube, it must also have either an MS of 1 or a Sampled of 0 or 2"
    );
    let (wanted, found) = (axes + layers(op, image), components(cx, result_type(op)?));
    ensure_plain!(
        op,
        found == wanted,
        "expected the result to have {wanted} component(s), but found {found} component(s)"
    );
    Some(())
}
