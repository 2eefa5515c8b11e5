//! What a quantized type holds, and how that is kept in its parameters.

use std::ops::RangeInclusive;

use ir::{Attr, Context, DefName, Type, def_name};

/// Which elements share a scale and a zero point.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Granularity<'a> {
    /// `!quant.any` and `!quant.calibrated` have no scales.
    Unscaled,
    Tensor,
    Axis(i64),
    /// Axes, each followed by the size of its blocks.
    Blocks(&'a [i64]),
}

#[derive(Clone, Copy)]
pub(crate) struct Storage {
    /// `u8` is stored in `i8`.
    pub ty: Type,
    pub is_signed: bool,
    pub min: i64,
    pub max: i64,
}

impl Storage {
    /// All values of an integer of at most 32 bits.
    pub(super) fn full_range(width: u32, is_signed: bool) -> RangeInclusive<i64> {
        let count = 1i64 << width;
        if is_signed { -count / 2..=count / 2 - 1 } else { 0..=count - 1 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Quantized<'a> {
    /// `!quant.calibrated` has none.
    pub storage: Option<Storage>,
    pub expressed: Option<Type>,
    pub granularity: Granularity<'a>,
    /// How the scales of blocks are laid out.
    pub shape: &'a [i64],
    /// The bits of `f64`s. For `!quant.calibrated` they are the least and the greatest value.
    pub scales: &'a [i64],
    pub zero_points: &'a [i64],
}

impl<'a> Quantized<'a> {
    pub(super) const EMPTY: Self = Self {
        storage: None,
        expressed: None,
        granularity: Granularity::Unscaled,
        shape: &[],
        scales: &[],
        zero_points: &[],
    };

    pub fn of(cx: &'a Context, ty: Type) -> Option<Self> {
        let instance = ty.instance(cx)?;
        let defs = [def_name!("quant.uniform"), def_name!("quant.any"), def_name!("quant.calibrated")];
        defs.contains(&instance.def).then(|| Self::from_params(cx, &instance.params))?
    }

    pub fn storage_width(self, cx: &Context) -> Option<u32> {
        self.storage?.ty.integer_width(cx)
    }

    pub(super) fn from_params(cx: &'a Context, params: &[Option<Attr>]) -> Option<Self> {
        let [storage, limits, expressed, granularity, shape, scales, zero_points] = *params else { return None };
        let numbers = |param: Option<Attr>| param?.as_dense_array(cx);
        let storage = match (storage, numbers(limits)) {
            (Some(ty), Some(&[sign, min, max])) => {
                Some(Storage { ty: ty.as_type(cx)?, is_signed: sign != 0, min, max })
            }
            _ => None,
        };
        Some(Self {
            storage,
            expressed: expressed.and_then(|ty| ty.as_type(cx)),
            granularity: match granularity {
                None => Granularity::Unscaled,
                Some(Attr::UNIT) => Granularity::Tensor,
                Some(blocks) if let Some(blocks) = blocks.as_dense_array(cx) => Granularity::Blocks(blocks),
                Some(axis) => Granularity::Axis(axis.as_int(cx)?),
            },
            shape: numbers(shape)?,
            scales: numbers(scales)?,
            zero_points: numbers(zero_points)?,
        })
    }

    pub(super) fn to_type(self, cx: &Context, def: DefName) -> Type {
        let numbers = |values: &[i64]| Some(cx.dense_array_attr(Type::I64, values.iter().copied()));
        let params = [
            self.storage.map(|storage| cx.type_attr(storage.ty)),
            self.storage.and_then(|storage| numbers(&[storage.is_signed.into(), storage.min, storage.max])),
            self.expressed.map(|ty| cx.type_attr(ty)),
            match self.granularity {
                Granularity::Unscaled => None,
                Granularity::Tensor => Some(Attr::UNIT),
                Granularity::Axis(axis) => Some(cx.integer_attr(axis, Type::I64)),
                Granularity::Blocks(blocks) => numbers(blocks),
            },
            numbers(self.shape),
            numbers(self.scales),
            numbers(self.zero_points),
        ];
        cx.dialect_type(def, &params)
    }
}
