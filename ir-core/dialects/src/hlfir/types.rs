//! `!hlfir.expr`, and which types stand for which Fortran entities.

use ir::spec::{Datum, NativeFn};
use ir::{Attr, Region, op_name};
use syntax::Tok;

use crate::Hooks;
use crate::fir::types::{FirType, Kind};
use crate::fir::{of_fir_type, parse_shape, write_extents};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.syntax.parse_type("hlfir.expr", |p| {
        let [shape, element] = parse_shape(p)?;
        let is_polymorphic = Some(Attr::bool(p.eat(Tok::Question)));
        p.expect(Tok::Greater).map(|()| Kind::Expr.with(p.cx, &[shape, element, is_polymorphic]))
    });
    hooks.syntax.print_type("hlfir.expr", |_, cx, params, out| {
        write_extents(cx, params, "", out)?;
        out.write_str(if params.last() == Some(&Some(Attr::TRUE)) { "?>" } else { ">" })
    });
    hooks.natives.extend(NATIVES);
}

const NATIVES: &[(&str, NativeFn)] = &[
    ("hlfir::isFortranVariableType", |cx, of| of_fir_type(cx, of, is_variable)),
    ("hlfir::isFortranValueType", |cx, of| of_fir_type(cx, of, is_value)),
    ("hlfir::isMaskArgument", |cx, of| of_fir_type(cx, of, is_mask)),
    ("hlfir::isPolymorphicObject", |cx, of| of_fir_type(cx, of, FirType::is_polymorphic)),
    ("hlfir::isFortranArrayObject", |cx, of| of_fir_type(cx, of, |ty| array_element(ty).is_some())),
    ("hlfir::isFortranLogicalArrayObject", |cx, of| of_fir_type(cx, of, is_logical_array)),
    ("hlfir::isFortranNumericalArrayObject", |cx, of| of_fir_type(cx, of, is_numeric_array)),
    ("hlfir::isFortranNumericalOrLogicalArrayObject", |cx, of| {
        of_fir_type(cx, of, |ty| is_numeric_array(ty) || is_logical_array(ty))
    }),
    ("hlfir::isFortranIntegerScalarOrArrayObject", |cx, of| {
        of_fir_type(cx, of, |ty| !ty.is_box_address() && ty.element().kind == Kind::Integer)
    }),
    ("hlfir::isFortranScalarCharacterType", |cx, of| {
        of_fir_type(cx, of, |ty| ty.object().kind == Kind::Char || (is_character_expression(ty) && !ty.is_array()))
    }),
    ("hlfir::isFortranScalarCharacterExprType", |cx, of| {
        of_fir_type(cx, of, |ty| is_character_expression(ty) && !ty.is_array())
    }),
    ("hlfir::isFortranArrayCharacterExprType", |cx, of| {
        of_fir_type(cx, of, |ty| is_character_expression(ty) && ty.is_array())
    }),
    ("hlfir::yieldsIntegerOrEmpty", |_, of| match of {
        [Datum::Region(body)] => (body.is_empty() || yielded(*body).is_some_and(FirType::is_integer)).into(),
        _ => Datum::Unknown,
    }),
];

/// Whether it is an address that says all about the variable's size, or a descriptor.
pub(super) fn is_variable(ty: FirType<'_>) -> bool {
    match ty.kind {
        Kind::Ref | Kind::Ptr | Kind::Heap => !ty.dereferenced().has_dynamic_size(),
        kind => matches!(kind, Kind::Box | Kind::Class | Kind::BoxChar | Kind::Vector),
    }
}

pub(super) fn is_value(ty: FirType<'_>) -> bool {
    match *ty.tuple_parts() {
        // A procedure with a character result comes with its length.
        [code, length] => ty.other(code).kind == Kind::BoxProc && ty.other(length).is_integer(),
        _ => matches!(ty.kind, Kind::Expr | Kind::BoxProc) || ty.is_trivial(),
    }
}

pub(super) fn is_i1(ty: FirType<'_>) -> bool {
    ty.id.integer_width(ty.cx) == Some(1)
}

fn is_mask(ty: FirType<'_>) -> bool {
    !ty.is_box_address() && (ty.element().kind == Kind::Logical || is_i1(ty.object()))
}

fn array_element(ty: FirType<'_>) -> Option<FirType<'_>> {
    (!ty.is_box_address() && ty.object().is_array()).then(|| ty.element())
}

pub(super) fn is_logical_array(ty: FirType<'_>) -> bool {
    array_element(ty).is_some_and(|element| element.kind == Kind::Logical)
}

fn is_numeric_array(ty: FirType<'_>) -> bool {
    array_element(ty).is_some_and(FirType::is_numeric)
}

fn is_character_expression(ty: FirType<'_>) -> bool {
    ty.kind == Kind::Expr && ty.scalar().kind == Kind::Char
}

/// The type of the entity, if the region ends in an `hlfir.yield`.
pub(super) fn yielded(region: Region<'_>) -> Option<FirType<'_>> {
    region.blocks().next_back()?.last().filter(|last| last.is(op_name!("hlfir.yield")))?.operand_at(0).map(FirType::of)
}
