//! The blocks of a function and the edges between them, with those of the regions inside it.

use document::Document;
use ir::{BlockId, OpId, TextRange};
use rustc_hash::FxHashMap;

use super::code::{Code, shortened};

/// A larger graph can be neither laid out in good time nor read.
const MOST_BLOCKS: usize = 300;
const MOST_LINES: usize = 8;
const LONGEST_LINE: usize = 56;

pub struct ControlFlow {
    pub name: String,
    pub range: TextRange,
    /// The entry comes first, and a region's blocks come after the block that holds its op.
    pub blocks: Vec<FlowBlock>,
    pub edges: Vec<FlowEdge>,
    pub is_truncated: bool,
}

pub struct FlowBlock {
    pub label: String,
    pub range: TextRange,
    /// The start of each op. Of a long block, those in the middle are left out.
    pub lines: Vec<String>,
}

pub struct FlowEdge {
    pub from: usize,
    pub to: usize,
    /// Whether it enters a region of an op in the block, and is not a branch.
    pub enters_region: bool,
    pub label: String,
}

pub fn control_flow(document: &Document, offset: u32) -> Option<ControlFlow> {
    let (code, offset) = Code::at(document, offset);
    let (ir, function) = (code.ir, function_at(code, offset)?);
    let written_blocks = |op| ir.blocks_of(op).filter(|&block| code.block_range(block).is_some());
    // Outer blocks come first, so they are the ones that the limit keeps.
    let mut blocks: Vec<BlockId> = written_blocks(function).take(MOST_BLOCKS + 1).collect();
    let mut next = 0;
    while let Some(&block) = blocks.get(next).filter(|_| blocks.len() <= MOST_BLOCKS) {
        blocks.extend(ir.ops_in(block).flat_map(written_blocks).take(MOST_BLOCKS + 1));
        next += 1;
    }
    let is_truncated = blocks.len() > MOST_BLOCKS;
    blocks.truncate(MOST_BLOCKS);
    let numbers: FxHashMap<BlockId, usize> = blocks.iter().copied().zip(0..).collect();
    let edges = blocks.iter().flat_map(|&block| edges_of(code, block, &numbers)).collect();
    let name = match code.symbol_name(function) {
        Some(name) => super::symbols::spelled(name),
        None => code.op_name(function).to_owned(),
    };
    Some(ControlFlow {
        name: shortened(name, 200),
        range: code.in_file(code.op_range(function)),
        blocks: blocks.iter().map(|&block| describe(code, block)).collect(),
        edges,
        is_truncated,
    })
}

/// The innermost symbol with a body, or else the outermost op with one that is not a symbol table.
fn function_at(code: Code<'_>, offset: u32) -> Option<OpId> {
    let ir = code.ir;
    let has_body = |&op: &OpId| op != ir.root() && !code.is_table(op) && ir.blocks_of(op).next().is_some();
    let around: Vec<OpId> = code.op_and_ancestors(ir.op_at(offset)?).filter(has_body).collect();
    around.iter().find(|&&op| code.symbol_name(op).is_some()).or(around.last()).copied()
}

/// The branches out of a block, and the way into it if it is the entry of a nested region.
fn edges_of(code: Code<'_>, block: BlockId, numbers: &FxHashMap<BlockId, usize>) -> Vec<FlowEdge> {
    let (ir, number) = (code.ir, numbers[&block]);
    let spec = |op: OpId| code.cx.registry.op(ir[op].name).map(|info| &info.spec);
    let way_in = || {
        let region = ir[block].parent().filter(|&region| ir[region].blocks().first() == Some(&block))?;
        let owner = ir[region].parent()?;
        let (from, regions) = (*numbers.get(&ir[owner].parent()?)?, ir[owner].regions());
        let index = regions.iter().position(|&other| other == region).filter(|_| regions.len() > 1);
        let label = match index.and_then(|index| spec(owner)?.regions.get(index)) {
            Some(part) => format!("{} {}", code.op_name(owner), part.name),
            None => shortened(code.op_name(owner), LONGEST_LINE),
        };
        Some(FlowEdge { from, to: number, enters_region: true, label })
    };
    let branches = ir[block].last().into_iter().flat_map(|op| {
        let successors = ir[op].successors();
        let names = spec(op).filter(|_| successors.len() > 1).map_or(&[][..], |spec| &spec.successors[..]);
        successors.iter().enumerate().filter_map(move |(index, successor)| {
            let label = names.get(index).filter(|it| !it.variadic).map(|it| it.name.clone()).unwrap_or_default();
            Some(FlowEdge { from: number, to: *numbers.get(&successor.block?)?, enters_region: false, label })
        })
    });
    way_in().into_iter().chain(branches).collect()
}

fn describe(code: Code<'_>, block: BlockId) -> FlowBlock {
    let ir = code.ir;
    let ops: Vec<OpId> = ir.ops_in(block).filter(|&op| ir.span(op).is_some()).collect();
    let line = |&op: &OpId| {
        let header = code.header_range(op);
        let text = code.text_of(TextRange::new(header.start, header.end.min(header.start + 4 * LONGEST_LINE as u32)));
        shortened(text.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_LINE)
    };
    let lines = match ops.split_last() {
        Some((last, rest)) if ops.len() > MOST_LINES => {
            let (shown, hidden) = rest.split_at(MOST_LINES - 2);
            shown.iter().map(line).chain([format!("… {} more ops", hidden.len()), line(last)]).collect()
        }
        _ => ops.iter().map(line).collect(),
    };
    let whole = code.block_range(block).unwrap_or_default();
    let start = ir.label_range(code.cx, block).or(ops.first().map(|&op| code.op_range(op))).unwrap_or(whole).start;
    let end = ops.last().map_or(whole.end, |&op| code.op_range(op).end);
    FlowBlock {
        label: shortened(ir[block].label.text(code.cx), LONGEST_LINE),
        range: code.in_file(TextRange::new(start, end.max(start))),
        lines,
    }
}
