//! What the ops around a block mean for how it is parsed. It follows from their headers alone.

use ir::{BlockId, Context, Ir, OpFlags, OpId, OpInfo, OpName, Traits};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum DefaultDialect<'a> {
    None,
    Named(&'a str),
    /// Inside an op of a dialect that is not loaded.
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub default_dialect: DefaultDialect<'a>,
    /// The op that holds the block, if it is registered.
    pub parent: Option<&'a OpInfo>,
    /// The indentation of the function around the block, if no function may be nested here.
    pub function_indent: Option<u8>,
    /// How many regions are around the block.
    pub depth: u32,
    pub is_top_level: bool,
    pub in_unit: bool,
}

/// What [`Surroundings`] need to know of an op.
#[derive(Clone, Copy)]
pub(super) struct Header<'a> {
    pub info: Option<&'a OpInfo>,
    pub start: u32,
    pub indent: Option<u8>,
    pub is_generic: bool,
}

impl<'a> Surroundings<'a> {
    pub const TOP_LEVEL: Self = Self {
        default_dialect: DefaultDialect::Named("builtin"),
        parent: None,
        function_indent: None,
        depth: 0,
        is_top_level: true,
        in_unit: false,
    };

    pub fn of_block(cx: &'a Context, ir: &Ir, block: BlockId) -> Self {
        let owners: Vec<OpId> = std::iter::successors(ir.block_owner(block), |&op| ir.parent_op(op)).collect();
        owners.iter().rev().skip(1).fold(Self::TOP_LEVEL, |outer, &op| {
            let (data, start) = (&ir[op], ir.start_of(op));
            let is_generic = data.flags.contains(OpFlags::GENERIC);
            outer.inside(Header { info: cx.registry.op(data.name), start, indent: data.indent, is_generic })
        })
    }

    pub fn is_same_as(self, other: Self) -> bool {
        let facts =
            |it: Self| (it.default_dialect, it.parent.map(|info| info.name), it.function_indent, it.depth, it.in_unit);
        facts(self) == facts(other)
    }

    #[inline]
    pub fn inside(self, header: Header<'a>) -> Self {
        let traits = header.info.map_or(Traits::empty(), |info| info.traits);
        Self {
            default_dialect: match header.info {
                _ if header.is_generic => self.default_dialect,
                // Only a guess gives such an op a region.
                Some(info) if info.spec.regions.is_empty() => DefaultDialect::Unknown,
                Some(info) => info.spec.default_dialect.as_deref().map_or(DefaultDialect::None, DefaultDialect::Named),
                None => DefaultDialect::Unknown,
            },
            parent: header.info,
            function_indent: match header.info {
                Some(_) if traits.contains(Traits::SYMBOL_TABLE) => None,
                Some(_) if traits.contains(Traits::FUNCTION) => header.indent,
                Some(_) => self.function_indent,
                None => None,
            },
            depth: self.depth + 1,
            is_top_level: false,
            in_unit: self.in_unit || !traits.contains(Traits::SYMBOL_TABLE),
        }
    }
}

/// Whether an op that has only symbol tables around it is a unit: a function, or anything else with regions that is
/// no symbol table. The value names in a unit are resolved apart from those of other units.
pub fn is_unit(cx: &Context, ir: &Ir, op: OpId) -> bool {
    let data = &ir[op];
    !data.regions().is_empty()
        && data.name != OpName::MODULE
        && !cx.registry.traits(data.name).contains(Traits::SYMBOL_TABLE)
}
