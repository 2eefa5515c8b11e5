//! `#sparse_tensor.encoding`, and the rules that it must meet.

use std::borrow::Cow;

use ir::spec::Datum;
use ir::{AffineMap, Attr, AttrKind, Context, DYNAMIC, Type, TypeKind, def_name};
use smallvec::SmallVec;

use super::level::{Format, Level};
use super::maps;
use crate::Hooks;
use crate::natives::{of_attr, of_exact_type};
use crate::requirements::require;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.natives.push(("sparse_tensor::getSparseTensorEncoding", |cx, of| {
        of_exact_type(of, |ty| encoding_attr(cx, ty).map_or(Datum::Null, Datum::Attr))
    }));
    hooks.natives.push(("isSlice", |cx, of| {
        of_attr(of, |attr| Encoding::of_attr(cx, attr).map(|encoding| !encoding.slices.is_empty()))
    }));
    hooks.syntax.verify_encoding("sparse_tensor.encoding", |cx, params, shape, element| {
        Encoding::new(cx, params).map_or(Ok(()), |encoding| encoding.check_tensor(cx, shape, element))
    });
}

/// The encoding of a tensor, or of one of the dialect's own types.
pub(super) fn encoding_attr(cx: &Context, ty: Type) -> Option<Attr> {
    let attr = match ty.kind(cx) {
        TypeKind::Tensor { encoding, .. } => *encoding,
        _ => *ty.instance(cx)?.params.first()?,
    };
    attr.filter(|attr| attr.is(cx, def_name!("sparse_tensor.encoding")))
}

/// The parameters of an encoding. The map from levels to dimensions is not kept, as it follows from `map`.
#[derive(Default)]
pub(super) struct Encoding<'a> {
    pub levels: SmallVec<[Level; 4]>,
    /// From dimensions to levels.
    pub map: Cow<'a, AffineMap>,
    /// 0 stands for `index`.
    pub position_width: u32,
    pub coordinate_width: u32,
    pub explicit: Option<Attr>,
    pub implicit: Option<Attr>,
    /// One for each dimension, or none.
    pub slices: Cow<'a, [Attr]>,
}

impl<'a> Encoding<'a> {
    pub fn new(cx: &'a Context, params: &[Option<Attr>]) -> Option<Self> {
        let &[levels, map, _, positions, coordinates, explicit, implicit, slices] = params else { return None };
        let number = |attr: Attr| u32::try_from(attr.as_int(cx)?).ok();
        Some(Self {
            levels: levels?.as_array(cx)?.iter().map(|&bits| Level::from_bits(number(bits)?)).collect::<Option<_>>()?,
            map: Cow::Borrowed(map?.as_affine_map(cx)?),
            position_width: number(positions?)?,
            coordinate_width: number(coordinates?)?,
            explicit,
            implicit,
            slices: Cow::Borrowed(slices?.as_array(cx)?),
        })
    }

    pub fn of_attr(cx: &'a Context, attr: Attr) -> Option<Self> {
        Self::new(cx, attr.params_of(cx, def_name!("sparse_tensor.encoding"))?)
    }

    pub fn of(cx: &'a Context, ty: Type) -> Option<Self> {
        Self::of_attr(cx, encoding_attr(cx, ty)?)
    }

    pub fn into_attr(self, cx: &Context) -> Attr {
        let number = |value: u32| cx.integer_attr(value, Type::I64);
        let params = [
            Some(cx.array_attr(self.levels.iter().map(|level| number(level.to_bits())))),
            Some(cx.affine_map_attr(self.map.into_owned())),
            None,
            Some(number(self.position_width)),
            Some(number(self.coordinate_width)),
            self.explicit,
            self.implicit,
            Some(cx.array_attr(self.slices.iter().copied())),
        ];
        cx.dialect_attr(def_name!("sparse_tensor.encoding"), &params)
    }

    pub fn position_type(&self, cx: &Context) -> Type {
        overhead_type(cx, self.position_width)
    }

    pub fn coordinate_type(&self, cx: &Context) -> Type {
        overhead_type(cx, self.coordinate_width)
    }

    /// The first of the levels whose coordinates are interleaved in one buffer.
    pub fn interleaved_start(&self) -> Option<usize> {
        let first = self.levels.iter().position(|level| level.is_singleton())?;
        first.checked_sub(1).filter(|_| !self.levels[first].is_soa())
    }

    /// The shape of each buffer of a tensor: the sizes of its batch levels, and a dynamic one.
    pub fn buffer_shape(&self, tensor: &[i64]) -> Vec<i64> {
        let mut shape = maps::level_sizes(&self.map, tensor);
        shape.truncate(self.levels.iter().take_while(|level| level.format == Format::Batch).count());
        shape.push(DYNAMIC);
        shape
    }

    /// `inverse` is the map from levels to dimensions, if one was written.
    pub fn check(&self, inverse: Option<&AffineMap>) -> Result<(), String> {
        for (name, width) in [("position", self.position_width), ("coordinate", self.coordinate_width)] {
            require(matches!(width, 0 | 8 | 16 | 32 | 64), format_args!("unexpected {name} bitwidth: {width}"))?;
        }
        self.check_levels()?;
        self.check_structured()?;
        let (dims, levels) = (self.map.dims as usize, self.levels.len());
        require(levels > 0, "expected a non-empty array for lvlTypes")?;
        let results = self.map.results.len();
        require(
            results == levels,
            format_args!("level-rank mismatch between dimToLvl and lvlTypes: {results} != {levels}"),
        )?;
        let inferred = maps::inverse(&self.map);
        require(inferred.is_some() || self.map.symbols > 0, "failed to infer lvlToDim from dimToLvl")?;
        require(inverse.is_none() || inverse == inferred.as_ref(), "expected lvlToDim to be an inverse of dimToLvl")?;
        require(dims <= levels, format_args!("unexpected dimToLvl mapping from {dims} to {levels}"))?;
        let fits = self.slices.is_empty() || dims == levels;
        require(fits, format_args!("dimSlices expected dimension-rank to match level-rank: {dims} != {levels}"))
    }

    fn check_levels(&self) -> Result<(), String> {
        let levels = &self.levels;
        for (at, level) in levels.iter().enumerate().filter(|(_, level)| level.is_singleton()) {
            match levels[..at].last() {
                Some(before) if before.is_singleton() => require(
                    before.is_soa() == level.is_soa(),
                    "expected all singleton lvlTypes stored in the same memory layout (SoA vs AoS).",
                )?,
                before => require(
                    before.is_some_and(|before| before.has_positions()),
                    "expected compressed or loose_compressed level before singleton level",
                )?,
            }
        }
        let batches_lead = levels.is_sorted_by_key(|level| level.format != Format::Batch);
        require(batches_lead, "Batch lvlType can only be leading levels.")?;
        let fits = levels.iter().all(|level| !level.is_soa() || level.is_singleton());
        require(fits, "SoA is only applicable to singleton lvlTypes.")
    }

    fn check_structured(&self) -> Result<(), String> {
        let Some(at) = self.levels.iter().position(|level| level.format == Format::Structured) else { return Ok(()) };
        require(at + 1 == self.levels.len(), "expected n_out_of_m to be the last level type")?;
        let are_dense = self.levels[..at].iter().all(|level| level.format == Format::Dense);
        require(are_dense, "expected all dense lvlTypes before a n_out_of_m level")?;
        if self.map.dims as usize != self.map.results.len() {
            let sizes = maps::block_sizes(&self.map).ok_or("expected 1xm block structure for n_out_of_m level")?;
            require(
                sizes.iter().min() == sizes.iter().max(),
                "expected only one blocked level with the same coefficients",
            )?;
            let fits = sizes.contains(&self.levels[at].m.into());
            require(fits, "expected coeffiencts of Affine expressions to be equal to m of n_out_of_m level")?;
        }
        Ok(())
    }

    fn check_tensor(&self, cx: &Context, shape: &[i64], element: Type) -> Result<(), String> {
        let (dims, rank) = (self.map.dims as usize, shape.len());
        require(rank > 0, "expected non-scalar sparse tensor")?;
        require(
            dims == rank,
            format_args!("dimension-rank mismatch between encoding and tensor shape: {dims} != {rank}"),
        )?;
        for (name, value) in [("explicit", self.explicit), ("implicit", self.implicit)] {
            let ty = value.and_then(|value| value.ty(cx).or_else(|| value.param(cx, "type")?.as_type(cx)));
            let ty = ty.unwrap_or(element);
            require(
                !ty.differs_from(element),
                format_args!(
                    "{name} value type mismatch between encoding and tensor element type: {} != {}",
                    ty.quoted(cx),
                    element.quoted(cx)
                ),
            )?;
        }
        require(!self.implicit.is_some_and(|value| is_nonzero(cx, value)), "implicit value must be zero")
    }
}

fn overhead_type(cx: &Context, width: u32) -> Type {
    if width == 0 { Type::INDEX } else { cx.integer_type(width) }
}

fn is_nonzero(cx: &Context, number: Attr) -> bool {
    match number.kind(cx) {
        AttrKind::Integer { value, .. } => *value != 0,
        AttrKind::BigInteger { .. } => true,
        AttrKind::Float { bits, ty } => ty.float_kind(cx).is_some_and(|kind| kind.to_f64(*bits) != 0.0),
        AttrKind::Dialect(complex) if complex.def == ir::def_name!("complex.number") => {
            complex.params.iter().flatten().any(|&part| is_nonzero(cx, part))
        }
        _ => false,
    }
}
