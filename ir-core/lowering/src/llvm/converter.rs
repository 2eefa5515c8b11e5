//! MLIR's `LLVMTypeConverter`.

use std::cell::{Cell, RefCell};

use ir::{AttrKind, Context, DYNAMIC, FloatKind, Ir, Op, OpId, Signedness, Type, TypeKind, View, def_name};
use rustc_hash::FxHashMap;

use super::{Builder, types};
use crate::driver::{Materialized, Need, TypeConverter, Values};
use crate::{MaterializationKind, Options, Types};

pub struct LlvmTypes {
    /// What `index` becomes.
    pub index: Type,
    pub index_width: u32,
    /// The pass's options, for patterns that have some.
    pub options: Options,
    keeps_openmp_types: bool,
    /// The module's `llvm.data_layout`, in the passes that read it.
    data_layout: String,
    converted: RefCell<FxHashMap<Type, Option<Type>>>,
    /// The next suffix to try for a symbol whose name is taken.
    pub(super) next_suffix: Cell<u32>,
}

impl LlvmTypes {
    /// `index` has the width of the `index-bitwidth` option, or else 64 bits.
    pub fn new(cx: &Context, options: &Options) -> Self {
        Self::with_default_width(cx, options, 64)
    }

    /// As [`LlvmTypes::new`], but the data layout around `root` comes before the default.
    pub fn with_layout_of(cx: &Context, ir: &Ir, root: OpId, options: &Options) -> Self {
        let view = View::new(cx, ir);
        let root = view.op(root);
        let types = Self::with_default_width(cx, options, index_width_at(root).unwrap_or(64));
        Self { data_layout: root.str_attr("llvm.data_layout").unwrap_or_default().into(), ..types }
    }

    fn with_default_width(cx: &Context, options: &Options, default: u32) -> Self {
        let index_width = options.number("index-bitwidth").filter(|&width| width != 0).unwrap_or(default);
        Self {
            index: cx.integer_type(index_width),
            index_width,
            options: options.clone(),
            keeps_openmp_types: false,
            data_layout: String::new(),
            converted: RefCell::default(),
            next_suffix: Cell::new(0),
        }
    }

    /// Makes the types of OpenMP's map bounds and loop handles convert to themselves.
    pub fn keeping_openmp_types(self) -> Self {
        Self { keeps_openmp_types: true, ..self }
    }

    /// The bits of a pointer into the address space.
    pub fn pointer_width(&self, space: u32) -> u32 {
        let of = |space: u32| {
            self.data_layout.rsplit('-').find_map(|entry| {
                let mut fields = entry.strip_prefix('p')?.split(':');
                let written = fields.next().map(|text| if text.is_empty() { Ok(0) } else { text.parse() })?;
                fields.next().filter(|_| written == Ok(space))?.parse().ok()
            })
        };
        of(space).or_else(|| of(0)).unwrap_or(64)
    }

    /// The one type that `ty` becomes.
    pub fn lower(&self, cx: &Context, ty: Type) -> Option<Type> {
        match ty {
            Type::INDEX => return Some(self.index),
            Type::I1 | Type::I32 | Type::I64 | Type::F32 | Type::F64 => return Some(ty),
            _ => {}
        }
        if let Some(&known) = self.converted.borrow().get(&ty) {
            return known;
        }
        // Aliases can nest a type to any depth.
        let converted = stacker::maybe_grow(64 << 10, 1 << 20, || self.apply_rules(cx, ty));
        self.converted.borrow_mut().insert(ty, converted);
        converted
    }

    pub fn is_legal(&self, cx: &Context, ty: Type) -> bool {
        self.lower(cx, ty) == Some(ty)
    }

    fn apply_rules(&self, cx: &Context, ty: Type) -> Option<Type> {
        // An array is left to its rule, so that a deep nest of them is not walked once per level.
        if ty.is_exact() && types::as_array(cx, ty).is_none() && types::is_compatible(cx, ty) {
            return Some(ty);
        }
        match ty.kind(cx) {
            TypeKind::Integer { width, .. } => Some(cx.integer_type(*width)),
            TypeKind::Float(kind) => (*kind != FloatKind::TF32).then(|| cx.integer_type(kind.width())),
            TypeKind::Complex(part) => Some(types::literal_struct(cx, &[self.lower(cx, *part)?; 2], false)),
            TypeKind::Function { .. } => Some(types::pointer(cx, 0)),
            TypeKind::Vector { shape, scalable, element } => {
                let (&length, outer) = shape.split_last().unwrap_or((&1, &[]));
                let (&is_scalable, outer_scalable) = scalable.split_last().unwrap_or((&false, &[]));
                let element = self.lower(cx, *element).filter(|_| !outer_scalable.contains(&true))?;
                let inner = cx.ty(TypeKind::Vector { shape: [length].into(), scalable: [is_scalable].into(), element });
                Some(outer.iter().rev().fold(inner, |inner, &count| types::array(cx, inner, count as u64)))
            }
            TypeKind::MemRef { shape, element, .. } => {
                self.lower(cx, *element)?;
                let mut fields = self.spread_memref(cx, ty)?;
                if let Some(rank) = shape.as_ref().map(|shape| shape.len()).filter(|&rank| rank > 0) {
                    fields.truncate(3);
                    fields.extend([types::array(cx, self.index, rank as u64); 2]);
                }
                Some(types::literal_struct(cx, &fields, false))
            }
            TypeKind::Dialect(instance) if instance.def.dialect() == "omp" => {
                let is_kept = [def_name!("omp.map_bounds_ty"), def_name!("omp.cli")].contains(&instance.def);
                (self.keeps_openmp_types && is_kept).then_some(ty)
            }
            TypeKind::Dialect(_) => self.lower_aggregate(cx, ty),
            _ => None,
        }
    }

    fn lower_all(&self, cx: &Context, types: types::TypeList<'_>) -> Option<Types> {
        types.iter().map(|ty| self.lower(cx, ty)).collect()
    }

    /// An LLVM array, function or struct that holds other types.
    fn lower_aggregate(&self, cx: &Context, ty: Type) -> Option<Type> {
        if let Some((element, count)) = types::as_array(cx, ty) {
            return Some(types::array(cx, self.lower(cx, element)?, count));
        }
        if let Some(types::Function { result, inputs, is_variadic }) = types::as_function(cx, ty) {
            return Some(types::function(cx, self.lower(cx, result)?, &self.lower_all(cx, inputs)?, is_variadic));
        }
        let types::Struct { name, members, is_packed, .. } = types::as_struct(cx, ty)?;
        let body = || Some(types::literal_struct(cx, &self.lower_all(cx, members)?, is_packed));
        let Some(name) = name else { return body() };
        // The struct may hold itself, so its new type is known before its body is.
        let converted = types::named_struct(cx, &[b"_Converted.", name].concat());
        self.converted.borrow_mut().insert(ty, Some(converted));
        cx.declare(cx.type_attr(converted), cx.type_attr(body()?)).ok().map(|()| converted)
    }

    /// The fields of a memref's descriptor, with each size and stride on its own, as functions pass them.
    pub fn spread_memref(&self, cx: &Context, ty: Type) -> Option<Types> {
        let Some(rank) = ty.rank(cx) else {
            return Some(smallvec::smallvec![self.index, types::pointer(cx, 0)]);
        };
        ty.strided(cx)?;
        self.lower(cx, ty.element(cx)?)?;
        let pointer = types::pointer(cx, address_space(cx, ty)?);
        Some([pointer; 2].into_iter().chain(std::iter::repeat_n(self.index, 1 + 2 * rank)).collect())
    }

    /// The pointer that stands for a memref whose shape, strides and offset are all static.
    pub fn bare_pointer(&self, cx: &Context, ty: Type) -> Option<Type> {
        let ir::Strided { strides, offset } = ty.strided(cx)?;
        self.lower(cx, ty.element(cx)?)?;
        let is_static = ty.has_static_shape(cx) && !strides.contains(&DYNAMIC) && offset != DYNAMIC;
        Some(types::pointer(cx, address_space(cx, ty).filter(|_| is_static)?))
    }
}

/// The `index` entry of the nearest `dlti.dl_spec` that has one.
fn index_width_at(op: Op<'_>) -> Option<u32> {
    let cx = op.cx();
    let entries = |op: Op<'_>| op.attr("dlti.dl_spec")?.param(cx, "entries")?.as_array(cx);
    let mut entries = std::iter::once(op).chain(op.ancestors()).filter_map(entries).flatten();
    let entry = entries.find(|entry| entry.param(cx, "key").and_then(|key| key.as_type(cx)) == Some(Type::INDEX))?;
    entry.param(cx, "value")?.as_int(cx)?.try_into().ok()
}

/// The LLVM address space of a memref, unless its memory space is not a signless integer.
pub fn address_space(cx: &Context, memref: Type) -> Option<u32> {
    let TypeKind::MemRef { space: Some(space), .. } = memref.kind(cx) else { return Some(0) };
    let AttrKind::Integer { value, ty } = space.kind(cx) else { return None };
    ty.signedness(cx).is_none_or(|signedness| signedness == Signedness::Signless).then_some(*value as u32)
}

impl TypeConverter for LlvmTypes {
    fn convert(&self, cx: &Context, ty: Type) -> Option<Types> {
        self.lower(cx, ty).map(|ty| smallvec::smallvec![ty])
    }

    /// A memref that a signature has spread out, or made a bare pointer, is packed again. All else stays a cast.
    fn materialize(b: &mut Builder<'_, '_>, need: &Need<'_>) -> Materialized {
        let is_target = need.kind == MaterializationKind::Target;
        match need.original.is_memref(b.cx).then(|| b.repack(need.original, need.inputs)).flatten() {
            Some(descriptor) if is_target => Materialized::Built(Values::from_slice(&[descriptor])),
            Some(descriptor) => Materialized::CastOf(Values::from_slice(&[descriptor])),
            None => Materialized::Cast,
        }
    }

    fn complaint(&self, cx: &Context, ty: Type) -> Option<String> {
        let TypeKind::MemRef { shape: Some(_), element, space, .. } = ty.kind(cx) else { return None };
        if ty.strided(cx).is_none() {
            return Some(
                "conversion to strided form failed either due to non-strided layout maps (which should have been \
                 normalized away) or other reasons"
                    .into(),
            );
        }
        let space = space.filter(|_| self.lower(cx, *element).is_some() && address_space(cx, ty).is_none())?.show(cx);
        Some(format!(
            "conversion of memref memory space {space} to integer address space failed. Consider adding memory space \
             conversions."
        ))
    }
}
