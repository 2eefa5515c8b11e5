//! The ops whose regions list patterns and type converters.

use ir::{Checked, Op, ensure, op_name, op_set};
use verify::Hooks;

use super::children_implement;

const CONVERTER: &str = "TypeConverterBuilderOpInterface";

pub(super) fn register(hooks: &mut Hooks) {
    hooks
        .op("transform.apply_patterns", |op| {
            children_implement(op, op.region_at(0)?.ops(), "children ops", "PatternDescriptorOpInterface")
        })
        .op("transform.apply_conversion_patterns", conversion)
        .op("transform.apply_conversion_patterns.dialect_to_llvm", dialect_to_llvm)
        .op("transform.func.cast_and_call", cast_and_call)
        .complete(["transform.apply_conversion_patterns", "transform.apply_patterns", "transform.func.cast_and_call"]);
}

fn conversion(op: Op<'_>) -> Checked {
    ensure!(op, op.regions().len() <= 2, "expected 1 or 2 regions");
    let mut patterns = op.region_at(0)?.ops();
    children_implement(op, patterns.clone(), "pattern children ops", "ConversionPatternDescriptorOpInterface")?;
    let mut converters = op.region_at(1)?.entry()?.ops();
    let (Some(converter), None) = (converters.next(), converters.next()) else {
        return op.op_error("expected exactly one op in default type converter region").emit();
    };
    children_implement(op, [converter].into_iter(), "default converter child op", CONVERTER)?;
    patterns.try_for_each(|pattern| fits_converter(pattern, converter))
}

fn fits_converter(pattern: Op<'_>, converter: Op<'_>) -> Checked {
    if pattern.is(op_name!("transform.apply_conversion_patterns.gpu.gpu_to_rocdl")) {
        let chipset = pattern.str_attr("chipset")?;
        ensure!(pattern, is_chipset(chipset), "Invalid chipset name: {chipset}");
    }
    let lower_to_llvm = op_set![
        "transform.apply_conversion_patterns.dialect_to_llvm",
        "transform.apply_conversion_patterns.func.func_to_llvm",
        "transform.apply_conversion_patterns.gpu.gpu_subgroup_reduce_to_nvvm",
        "transform.apply_conversion_patterns.gpu.gpu_to_nvvm",
        "transform.apply_conversion_patterns.gpu.gpu_to_rocdl",
        "transform.apply_conversion_patterns.gpu.gpu_wmma_to_nvvm",
        "transform.apply_conversion_patterns.nvgpu.nvgpu_to_nvvm",
        "transform.apply_conversion_patterns.vector.vector_to_llvm",
    ];
    // Of any other converter, only its C++ knows the class.
    let is_plain = converter.is(op_name!("transform.type_conversion.tensor.cast_shape_dynamic_dims"));
    ensure!(pattern, !(is_plain && lower_to_llvm.contains(pattern.name())), "expected LLVMTypeConverter");
    Some(())
}

/// `gfx`, a decimal number and two hexadecimal digits.
fn is_chipset(name: &str) -> bool {
    matches!(name.as_bytes(), [b'g', b'f', b'x', major @ .., minor, stepping]
        if !major.is_empty() && major.iter().all(u8::is_ascii_digit)
            && minor.is_ascii_hexdigit() && stepping.is_ascii_hexdigit())
}

/// Which other dialects are loaded, and have patterns, is up to the tool.
fn dialect_to_llvm(op: Op<'_>) -> Checked {
    let name = op.str_attr("dialect_name")?;
    ensure!(
        op,
        !matches!(name, "builtin" | "transform"),
        "dialect does not implement ConvertToLLVMPatternInterface or extension was not loaded: {name}"
    );
    Some(())
}

fn cast_and_call(op: Op<'_>) -> Checked {
    children_implement(op, op.region_at(0)?.ops(), "children ops", CONVERTER)?;
    let (has_handle, has_name) = (op.operand("function").is_some(), op.has_attr("function_name"));
    ensure!(op, has_handle || has_name, "expected a function handle or name to call");
    ensure!(op, !(has_handle && has_name), "function handle and name are mutually exclusive");
    Some(())
}
