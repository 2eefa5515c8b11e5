//! MLIR's folders, which its conversion driver tries on every op that is not legal. Each dialect's `fold.rs` fills the
//! table here. A folder only reads: it says what would change, and the driver changes it.

mod constants;
mod numbers;
pub(crate) mod shaped;

use std::sync::{Arc, LazyLock};

pub(crate) use constants::*;
pub use constants::{float_attr, integer_attr, make_constant, storage_width};
use ir::{Attr, Context, NewOp, Op, OpMap, OpName, OpSet, Traits, Type, Value, ValueId, def_name, op_name};
pub use numbers::{Int, Real};
pub use shaped::element_at;
use smallvec::SmallVec;

pub(crate) use crate::related_ops::made_by;

pub enum Fold {
    /// What each result is.
    Results(SmallVec<[Folded; 2]>),
    InPlace(Box<Update>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folded {
    Value(ValueId),
    Constant(Attr),
}

#[derive(Default)]
pub struct Update {
    /// The whole new list.
    pub operands: Option<SmallVec<[ValueId; 4]>>,
    /// The attributes to set or remove.
    pub attrs: Vec<(&'static str, Option<Attr>)>,
    /// Whether the op's two regions change places.
    pub swaps_regions: bool,
    /// Results whose users get an `arith.constant` of type `index`, which no conversion hears of.
    pub index_results: Vec<(ValueId, i64)>,
}

impl From<Value<'_>> for Fold {
    fn from(value: Value<'_>) -> Self {
        Self::Results(smallvec::smallvec![Folded::Value(value.id)])
    }
}

impl From<Attr> for Fold {
    fn from(value: Attr) -> Self {
        Self::Results(smallvec::smallvec![Folded::Constant(value)])
    }
}

impl From<Update> for Fold {
    fn from(update: Update) -> Self {
        Self::InPlace(Box::new(update))
    }
}

impl Update {
    pub fn operands<'a>(operands: impl IntoIterator<Item = Value<'a>>) -> Self {
        Self { operands: Some(operands.into_iter().map(|value| value.id).collect()), ..Self::default() }
    }

    pub fn with_attr(mut self, name: &'static str, value: Attr) -> Self {
        self.attrs.push((name, Some(value)));
        self
    }
}

type Folder = Arc<dyn Fn(Op<'_>) -> Option<Fold> + Send + Sync>;

#[derive(Default)]
pub(crate) struct Folders(OpMap<Vec<Folder>>);

impl Folders {
    /// The folders of an op are tried in the order they were added, until one folds it.
    pub fn add(&mut self, ops: impl Into<OpSet>, folder: impl Fn(Op<'_>) -> Option<Fold> + Send + Sync + 'static) {
        let folder: Folder = Arc::new(folder);
        ops.into().iter().for_each(|name| self.0.get_or_default(name).push(folder.clone()));
    }
}

static FOLDERS: LazyLock<Folders> = LazyLock::new(|| {
    let mut folders = Folders::default();
    folders.add(OpName::CAST, fold_cast);
    let dialects: &[fn(&mut Folders)] = &[
        // One line per dialect, in alphabetical order.
        crate::affine::fold::register,
        crate::arith::fold::register,
        crate::complex::fold::register,
        crate::index::fold::register,
        crate::llvm::fold::register,
        crate::math::fold::register,
        crate::memref::fold::register,
        crate::scf::fold::register,
        crate::tensor::fold::register,
    ];
    dialects.iter().for_each(|register| register(&mut folders));
    folders
});

/// What the op's own folders make of it, or else its traits. Constants are not folded.
pub fn fold(op: Op<'_>) -> Option<Fold> {
    let own = FOLDERS.0.get(op.name()).and_then(|folders| folders.iter().find_map(|folder| folder(op)));
    own.or_else(|| fold_by_traits(op))
}

fn fold_by_traits(op: Op<'_>) -> Option<Fold> {
    let (traits, first) = (op.info()?.traits, op.operand_at(0)?);
    if traits.contains(Traits::COMMUTATIVE) {
        let is_constant = |value: &Value<'_>| value.defining_op().is_some_and(|op| op.has(Traits::CONSTANT));
        if !op.operands().is_sorted_by_key(|value| is_constant(&value)) {
            let variables = op.operands().filter(|value| !is_constant(value));
            return Some(Update::operands(variables.chain(op.operands().filter(is_constant))).into());
        }
    }
    let inner = || made_by(first, op.name());
    if traits.contains(Traits::IDEMPOTENT) && op.operand_at(1).map_or_else(|| inner().is_some(), |rhs| rhs == first) {
        return Some(first.into());
    }
    if traits.contains(Traits::INVOLUTION) {
        return inner()?.operand_at(0).map(Fold::from);
    }
    (traits.contains(Traits::CAST) && op.operands().types().eq(op.results().types())).then(|| forwarding(op))
}

/// The op's operands, as the results of a fold.
fn forwarding(op: Op<'_>) -> Fold {
    Fold::Results(op.operands().map(|value| Folded::Value(value.id)).collect())
}

/// A cast to the same types, or one that undoes the cast before it.
fn fold_cast(op: Op<'_>) -> Option<Fold> {
    let gives_back = |source: &Op<'_>| source.operands().types().eq(op.results().types());
    let inner = || made_by(op.operand_at(0)?, OpName::CAST).filter(|inner| inner.results().eq(op.operands()));
    Some(op).filter(gives_back).or_else(|| inner().filter(gives_back)).map(forwarding)
}

/// The first two operands.
pub(crate) fn sides(op: Op<'_>) -> Option<(Value<'_>, Value<'_>)> {
    op.operand_at(0).zip(op.operand_at(1))
}

/// `a`, if `value` is the op `name` of `a` and `rhs`.
pub(crate) fn lhs_beside<'a>(value: Value<'a>, name: OpName, rhs: Value<'a>) -> Option<Value<'a>> {
    sides(made_by(value, name)?).filter(|(_, found)| *found == rhs).map(|(lhs, _)| lhs)
}

/// The constant op that the dialect of `folded` makes for a value, if it has one for that value and type.
pub fn constant_op(cx: &Context, folded: OpName, value: Attr, ty: Type) -> Option<NewOp> {
    let is_signless = ty.signedness(cx).is_none() || ty.is_signless_integer(cx);
    let fits = value.ty(cx) == Some(ty) && is_signless;
    let name = match folded.dialect() {
        "index" if fits && ty == Type::I1 => op_name!("index.bool.constant"),
        "index" if fits && ty == Type::INDEX => op_name!("index.constant"),
        "llvm" if fits => op_name!("llvm.mlir.constant"),
        "index" | "llvm" => return None,
        _ if value.is(cx, def_name!("ub.poison")) => op_name!("ub.poison"),
        "complex" | "tensor" if ty.complex_element(cx).is_some() => op_name!("complex.constant"),
        _ if fits => op_name!("arith.constant"),
        _ => return None,
    };
    Some(NewOp::new(name).with_results([ty]).with_attr(cx.name("value"), value))
}
