//! The handle of an op.

use std::ops::Range;

use super::{Block, Region, Value, View};
use crate::spec::{Arity, OpSpec, ValueSpec};
use crate::{Attr, Context, Name, NamedAttr, OpData, OpId, OpInfo, OpName, TextRange, Traits, Type, find_attr};

#[derive(Clone, Copy)]
pub struct Op<'a> {
    pub view: &'a View<'a>,
    pub id: OpId,
    pub(super) data: &'a OpData,
}

impl PartialEq for Op<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> Op<'a> {
    #[inline]
    pub fn cx(self) -> &'a Context {
        self.view.cx
    }

    /// The raw row. What is read from it is neither recorded nor doubted.
    #[inline]
    pub fn data(self) -> &'a OpData {
        self.data
    }

    #[inline]
    pub fn name(self) -> OpName {
        self.data.name
    }

    #[inline]
    pub fn is(self, name: OpName) -> bool {
        self.data.name == name
    }

    /// The full name, of an unregistered op too. For messages, not for dispatch.
    pub fn name_text(self) -> &'a str {
        self.data.name_text(self.cx())
    }

    pub fn dialect(self) -> &'a str {
        crate::dialect_prefix(self.name_text()).unwrap_or_default()
    }

    #[inline]
    pub fn info(self) -> Option<&'a OpInfo> {
        self.cx().registry.op(self.name())
    }

    #[inline]
    pub fn spec(self) -> Option<&'a OpSpec> {
        self.info().map(|info| &info.spec)
    }

    pub fn is_registered(self) -> bool {
        self.name() != OpName::UNREGISTERED
    }

    /// Whether it has all of `traits`.
    #[inline]
    pub fn has(self, traits: Traits) -> bool {
        self.cx().registry.traits(self.name()).contains(traits)
    }

    /// An unregistered op might have any trait.
    pub fn might_have(self, traits: Traits) -> bool {
        !self.is_registered() || self.has(traits)
    }

    /// By the C++ name of a trait or interface. Slower than [`Op::has`].
    pub fn has_trait(self, name: &str) -> bool {
        self.spec().is_some_and(|spec| spec.has_trait(name))
    }

    /// Where findings about it are shown.
    pub fn range(self) -> TextRange {
        self.view.ir.name_range(self.id)
    }

    /// Its written `loc(...)`, through any alias.
    pub fn location(self) -> Option<Attr> {
        let written = self.data.location?;
        if let crate::WrittenLocation::Alias(alias) = written {
            self.view.record(super::Read::Alias(alias));
        }
        self.view.ir.location(written)
    }

    #[inline]
    pub fn operands(self) -> Values<'a> {
        self.view.record_links(self.id);
        Values { op: self, are_results: false, start: 0, end: self.data.operands().len() as u32 }
    }

    #[inline]
    pub fn results(self) -> Values<'a> {
        Values { op: self, are_results: true, start: 0, end: self.data.results().len() as u32 }
    }

    pub fn operand_at(self, index: usize) -> Option<Value<'a>> {
        self.operands().get(index)
    }

    pub fn result_at(self, index: usize) -> Option<Value<'a>> {
        self.results().get(index)
    }

    /// The operand that ODS calls `name`, unless it is optional and absent.
    pub fn operand(self, name: &str) -> Option<Value<'a>> {
        self.operand_group(name).next()
    }

    pub fn result(self, name: &str) -> Option<Value<'a>> {
        self.result_group(name).next()
    }

    /// The operands that ODS calls `name`. If the op does not fit its spec there are none, and the view is unsure.
    pub fn operand_group(self, name: &str) -> Values<'a> {
        self.operands().narrowed(self.spec().and_then(|spec| self.operand_segment(spec.operand_index(name)?)))
    }

    /// One inner group of the variadic of variadics that ODS calls `name`.
    pub fn operand_subgroup(self, name: &str, index: usize) -> Option<Values<'a>> {
        let spec = self.spec()?;
        let Arity::VariadicOfVariadic(sizes) = &spec.operands[spec.operand_index(name)?].arity else { return None };
        let (sizes, operands) = (self.dense_array_attr(sizes)?, self.operand_group(name));
        let size = |size: &i64| u32::try_from(*size).ok().map(|size| size as usize);
        // Most switches pass nothing, and a long one should not add up its sizes for every case.
        let start =
            if operands.is_empty() { 0 } else { sizes.get(..index)?.iter().map(size).sum::<Option<usize>>()? };
        Some(operands.narrowed(start..start + size(sizes.get(index)?)?))
    }

    pub fn result_group(self, name: &str) -> Values<'a> {
        self.results().narrowed(self.spec().and_then(|spec| self.result_segment(spec.result_index(name)?)))
    }

    /// Which operands belong to entry `group` of the spec's operands.
    pub fn operand_segment(self, group: usize) -> Option<Range<usize>> {
        let info = self.info()?;
        let sizes = info.traits.contains(Traits::SIZED_OPERANDS).then_some(Name::OPERAND_SEGMENT_SIZES);
        segment(self.cx(), self.data.attrs(), &info.spec.operands, sizes, self.data.operands().len(), group)
    }

    pub fn result_segment(self, group: usize) -> Option<Range<usize>> {
        let info = self.info()?;
        let sizes = info.traits.contains(Traits::SIZED_RESULTS).then_some(Name::RESULT_SEGMENT_SIZES);
        segment(self.cx(), self.data.attrs(), &info.spec.results, sizes, self.data.results().len(), group)
    }

    /// A written attribute or property. Defaults are not filled in.
    #[inline]
    pub fn attr(self, name: &str) -> Option<Attr> {
        find_attr(self.cx(), self.data.attrs(), name).map(|attr| self.view.sure_attr(attr))
    }

    pub fn has_attr(self, name: &str) -> bool {
        self.attr(name).is_some()
    }

    pub fn attrs(self) -> impl Iterator<Item = NamedAttr> {
        self.data.attrs().iter().map(move |&(name, attr)| (name, self.view.sure_attr(attr)))
    }

    pub fn int_attr(self, name: &str) -> Option<i64> {
        self.attr(name)?.as_int(self.cx())
    }

    pub fn enum_attr(self, name: &str) -> Option<i64> {
        self.attr(name)?.as_enum(self.cx())
    }

    /// The keyword of an enum that is stored as an integer.
    pub fn enum_keyword(self, name: &str) -> Option<&'a str> {
        match &self.spec()?.attributes.iter().find(|spec| spec.name == name)?.constraint.kind {
            crate::spec::AttrKind::Enum(spec) | crate::spec::AttrKind::Property(crate::spec::ParamKind::Enum(spec)) => {
                spec.keyword_of(self.enum_attr(name)?.cast_unsigned())
            }
            _ => None,
        }
    }

    pub fn str_attr(self, name: &str) -> Option<&'a str> {
        self.attr(name)?.as_str(self.cx())
    }

    pub fn type_attr(self, name: &str) -> Option<Type> {
        self.attr(name)?.as_type(self.cx())
    }

    pub fn array_attr(self, name: &str) -> Option<&'a [Attr]> {
        self.attr(name)?.as_array(self.cx())
    }

    pub fn dense_array_attr(self, name: &str) -> Option<&'a [i64]> {
        self.attr(name)?.as_dense_array(self.cx())
    }

    pub fn regions(self) -> impl ExactSizeIterator<Item = Region<'a>> + Clone {
        self.data.regions().iter().map(move |&region| self.view.region(region))
    }

    pub fn region_at(self, index: usize) -> Option<Region<'a>> {
        self.regions().nth(index)
    }

    /// The region that ODS calls `name`, or the first of them.
    pub fn region(self, name: &str) -> Option<Region<'a>> {
        self.region_at(self.spec()?.region_index(name)?)
    }

    /// The entry block of the first region.
    pub fn body(self) -> Option<Block<'a>> {
        self.region_at(0)?.entry()
    }

    pub fn successors(self) -> impl Iterator<Item = Block<'a>> {
        self.data.successors().iter().filter_map(move |successor| {
            self.view.doubt_if(successor.block.is_none());
            successor.block.map(|block| self.view.block(block))
        })
    }

    pub fn block(self) -> Option<Block<'a>> {
        self.data.parent().map(|block| self.view.block(block))
    }

    /// A file's only top-level module has the implicit one as its parent; see [`crate::Ir::top_module`].
    #[inline]
    pub fn parent(self) -> Option<Op<'a>> {
        self.view.ir.parent_op(self.id).map(|op| self.view.outer_op(op))
    }

    /// The ops around it, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Op<'a>> {
        self.view.ir.ancestors(self.id).map(move |op| self.view.outer_op(op))
    }

    pub fn next(self) -> Option<Op<'a>> {
        self.block()?.follow(self.data.next(), OpData::next).next()
    }

    pub fn previous(self) -> Option<Op<'a>> {
        self.block()?.follow(self.data.previous(), OpData::previous).next()
    }

    /// The op and all that it holds, parents first, in layout order.
    pub fn walk(self) -> impl Iterator<Item = Op<'a>> {
        let ops = self.view.ir.walk(self.id).map(move |op| self.view.op(op));
        ops.filter(|op| !op.is(OpName::DEFINITION)).inspect(|op| {
            if !op.data.regions().is_empty() {
                op.view.record_links(op.id);
            }
        })
    }
}

/// Which of `total` operands or results belong to entry `group`. `sizes` names the attribute that says so, if one does.
pub(crate) fn segment(
    cx: &Context,
    attrs: &[NamedAttr],
    groups: &[ValueSpec],
    sizes: Option<Name>,
    total: usize,
    group: usize,
) -> Option<Range<usize>> {
    let (start, len) = if let Some(sizes) = sizes {
        let sizes = attrs.iter().find(|(name, _)| *name == sizes)?.1.as_dense_array(cx)?;
        let size = |size: &i64| u32::try_from(*size).ok().map(|size| size as usize);
        (sizes.get(..group)?.iter().map(size).sum::<Option<usize>>()?, size(sizes.get(group)?)?)
    } else {
        // Without an attribute to say otherwise, all groups of variable length are equally long.
        let variable = |groups: &[ValueSpec]| groups.iter().filter(|spec| spec.arity.is_variable()).count();
        let all = variable(groups);
        let each = total.checked_sub(groups.len() - all)?.checked_div(all).unwrap_or(0);
        let before = variable(groups.get(..group)?);
        (group - before + before * each, if groups.get(group)?.arity.is_variable() { each } else { 1 })
    };
    (start + len <= total).then_some(start..start + len)
}

/// Some of an op's operands or results. It is an iterator, and can be copied to go over them again.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    op: Op<'a>,
    are_results: bool,
    start: u32,
    end: u32,
}

impl<'a> Values<'a> {
    #[inline]
    pub fn get(self, index: usize) -> Option<Value<'a>> {
        let position = self.positions().nth(index)?;
        let data = self.op.data;
        let id = if self.are_results { Some(data.results()[position]) } else { data.operands()[position].value };
        self.op.view.doubt_if(id.is_none());
        id.map(|id| self.op.view.value(id))
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Their places among all of the op's operands or results.
    #[inline]
    pub fn positions(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn types(self) -> impl ExactSizeIterator<Item = Type> + Clone {
        (0..self.len()).map(move |index| self.get(index).map_or(Type::UNKNOWN, Value::ty))
    }

    /// A part, counted from the first of these. Without one that fits, it is empty and the view is unsure.
    pub fn narrowed(self, part: impl Into<Option<Range<usize>>>) -> Self {
        let part = part.into().filter(|part| part.start <= part.end && part.end <= self.len());
        self.op.view.doubt_if(part.is_none());
        let part = part.unwrap_or_default();
        Self { start: self.start + part.start as u32, end: self.start + part.end as u32, ..self }
    }
}

impl<'a> Iterator for Values<'a> {
    type Item = Value<'a>;

    #[inline]
    fn next(&mut self) -> Option<Value<'a>> {
        let value = self.get(0)?;
        self.start += 1;
        Some(value)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions().size_hint()
    }
}

impl ExactSizeIterator for Values<'_> {}
