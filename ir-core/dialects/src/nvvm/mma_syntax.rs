//! How `nvvm.mma.*` is written: `A[...] B[...] C[...] scaleA[...] {...} : (a, b, c) -> result`.

use ir::{Attr, Checked, Context, Op, OpName, Type, def_name, op_name};
use syntax::{Brackets, Hooks, OpState, Parsed, Parser, Printer, Tok};

use crate::enum_attrs::{enum_attr, keyword};
use crate::form_parts::add_form;
use crate::llvm::types::as_struct;

pub(super) const MATRICES: [(&str, &str); 3] = [("A", "operandA"), ("B", "operandB"), ("C", "operandC")];
pub(super) const INPUT_TYPES: [&str; 2] = ["multiplicandAPtxType", "multiplicandBPtxType"];

pub(super) fn register(hooks: &mut Hooks) {
    let ops = ["nvvm.mma.sync", "nvvm.mma.sp.sync", "nvvm.mma.block_scale", "nvvm.mma.sp.block_scale"];
    add_form(hooks, ops, parse, print);
}

pub(super) fn is_sparse(op: OpName) -> bool {
    op == op_name!("nvvm.mma.sp.sync") || op == op_name!("nvvm.mma.sp.block_scale")
}

fn is_scaled(op: OpName) -> bool {
    op == op_name!("nvvm.mma.block_scale") || op == op_name!("nvvm.mma.sp.block_scale")
}

/// The lists that follow the matrices, with the types of their operands.
fn fixed_lists(op: OpName) -> impl Iterator<Item = (&'static str, &'static [Type])> {
    const SCALE: &[Type] = &[Type::I32, Type::I16, Type::I16];
    const WORD: &[Type] = &[Type::I32];
    let sparsity = is_sparse(op).then_some([("sparseMetadata", WORD), ("selector", WORD)]);
    sparsity.into_iter().chain(is_scaled(op).then_some([("scaleA", SCALE), ("scaleB", SCALE)])).flatten()
}

/// The PTX type of the elements in a register, or in a struct of registers, where only one is possible.
pub(super) fn ptx_type(cx: &Context, ty: Type, is_accumulator: bool) -> Option<&'static str> {
    match as_struct(cx, ty).map_or(Some(ty), |registers| registers.members.get(0))? {
        Type::F64 => Some("f64"),
        Type::F32 => Some(if is_accumulator { "f32" } else { "tf32" }),
        ty if ty == Type::F16 || ty == cx.vector_type(&[2], Type::F16) => Some("f16"),
        ty => (is_accumulator && ty.is_integer(cx)).then_some("s32"),
    }
}

/// The input type that need not be written. For `nvvm.mma.sync`, MLIR infers it as if of an accumulator.
fn implied_input(cx: &Context, op: OpName, register: Type) -> Option<&'static str> {
    ptx_type(cx, register, op == op_name!("nvvm.mma.sync"))
}

fn parse<'a>(p: &mut Parser<'a>, op: &mut OpState<'a>) -> Parsed {
    let (cx, name) = (p.cx, op.name());
    let keywords =
        MATRICES.into_iter().map(|(keyword, _)| keyword).chain(fixed_lists(name).map(|(keyword, _)| keyword));
    let lists = keywords.map(|keyword| p.expect_keyword(keyword).and_then(|()| p.operands(Brackets::OptionalSquare)));
    let lists = lists.collect::<Parsed<Vec<_>>>()?;
    p.optional_attr_dict(op)?;
    p.expect(Tok::Colon)?;
    p.expect(Tok::LParen)?;
    let types = p.types(Brackets::None)?;
    match types.len() {
        3 => p.expect(Tok::RParen)?,
        _ if is_scaled(name) => return p.fail("expected exactly 3 types"),
        count => {
            let fault = format_args!("expected one type for each operand segment but got {count} types");
            return p.fail_at(op.name_range, fault);
        }
    }
    op.add_results(&p.arrow_types()?);
    lists.iter().zip(&types).for_each(|(registers, &ty)| op.add_operands(registers, ty));
    for (uses, (_, types)) in lists.iter().skip(3).zip(fixed_lists(name)) {
        p.add_typed_operands(op, uses, types, op.name_range)?;
    }
    let singles = fixed_lists(name).flat_map(|(_, types)| types).map(|_| 1);
    p.set_operand_segments(op, lists.iter().take(3).map(|registers| registers.len()).chain(singles));

    let is_written = |op: &OpState<'a>, attr| ir::find_attr(cx, &op.new.attrs, attr).is_some();
    for (attr, register) in INPUT_TYPES.into_iter().zip(types) {
        match implied_input(cx, name, register).and_then(|ty| enum_attr(cx, def_name!("nvvm.mma_type"), ty)) {
            _ if is_written(op, attr) => {}
            Some(ty) => p.add_attr(op, attr, ty),
            None if is_scaled(name) || !register.is_exact() => {}
            None => {
                let fault = format_args!("attribute {attr} is not provided explicitly and cannot be inferred");
                return p.fail_at(op.name_range, fault);
            }
        }
    }
    if is_scaled(name) && is_sparse(name) && !is_written(op, "orderedMetadata") {
        p.add_attr(op, "orderedMetadata", Attr::UNIT);
    }
    Ok(())
}

fn print<'a>(out: &mut Printer<'a>, op: Op<'a>) -> Checked {
    let [a, b, c] = MATRICES.map(|(_, group)| op.operand_group(group).types().next());
    let types = [a?, b?, c?];
    let matrices = MATRICES.map(|(keyword, group)| (keyword, op.operand_group(group).len()));
    let mut operands = op.operands();
    for (keyword, count) in matrices.into_iter().chain(fixed_lists(op.name()).map(|(word, types)| (word, types.len())))
    {
        out.write(format_args!(" {keyword}["));
        out.values(operands.by_ref().take(count));
        out.text("]");
    }
    let inputs = INPUT_TYPES.into_iter().zip(types);
    let implied = inputs.filter(|(attr, register)| keyword(op, attr) == implied_input(op.cx(), op.name(), *register));
    out.attr_dict(op, &implied.map(|(attr, _)| attr).chain(["operandSegmentSizes"]).collect::<Vec<_>>());
    out.text(" : ");
    out.functional_type(types, op.results().types());
    MATRICES
        .into_iter()
        .zip(types)
        .all(|((_, group), ty)| op.operand_group(group).types().all(|it| it == ty))
        .then_some(())
}
