//! From places in the text to ops, and from an op to the text that is its own.

use ir::{BlockId, OpId, TextRange, Type};
use syntax::{Tok, Token};

use super::code::{Code, Window, shortened};

/// A type that is longer than this is compared by its start.
const LONGEST_TYPE: usize = 2000;
const MOST_REGIONS: usize = 32;

/// The text of an op without what its regions hold. Their braces are part of it.
pub struct OwnText {
    windows: Vec<Window>,
    pub tokens: Vec<Token>,
    /// False if some of it is out of reach.
    pub is_whole: bool,
}

impl Code<'_> {
    pub fn op_range(self, op: OpId) -> TextRange {
        self.ir.range(op)
    }

    /// The written ops that touch `range`, parents first. The cost is that of the answer.
    pub fn ops_touching(self, range: TextRange) -> Vec<OpId> {
        let last = self.ir.last_op_starting_by(range.start);
        let started: Vec<OpId> = last.into_iter().flat_map(|op| self.op_and_ancestors(op)).collect();
        let mut found = Vec::new();
        self.collect_ops(self.ir.root_block(), range, &started, &mut found);
        found
    }

    fn collect_ops(self, block: BlockId, range: TextRange, started: &[OpId], found: &mut Vec<OpId>) {
        let ir = self.ir;
        let first = started.iter().copied().find(|&op| ir[op].parent() == Some(block)).or(ir[block].first());
        let written = std::iter::successors(first, |&op| ir[op].next()).filter_map(|op| Some((op, ir.span(op)?.range)));
        for (op, _) in written.take_while(|(_, own)| own.start <= range.end).filter(|(_, own)| own.end >= range.start) {
            found.push(op);
            for block in self.blocks_touching(op, range) {
                self.collect_ops(block, range, started, found);
            }
        }
    }

    /// The written blocks of `op` that touch `range`.
    pub fn blocks_touching(self, op: OpId, range: TextRange) -> impl Iterator<Item = BlockId> {
        let (ir, origin) = (self.ir, self.ir.start_of(op));
        let (start, end) = (range.start.saturating_sub(origin), range.end.saturating_sub(origin));
        let regions = ir[op].regions().iter().map(move |&region| &ir[region]);
        regions.filter(move |region| region.braces.is_some_and(|braces| braces.end >= start)).flat_map(move |region| {
            let first = region.blocks().partition_point(|&block| ir[block].start <= start).saturating_sub(1);
            region.blocks()[first..].iter().copied().take_while(move |&block| ir[block].start <= end)
        })
    }

    /// From the block's label, or from behind the `{`, to the next label or the `}`.
    pub fn block_range(self, block: BlockId) -> Option<TextRange> {
        let (ir, data) = (self.ir, &self.ir[block]);
        let region = &ir[data.parent()?];
        let next = region.blocks().get(region.blocks().partition_point(|&other| ir[other].start <= data.start));
        let end = next.map_or(region.braces?.end, |&next| ir[next].start);
        Some(TextRange::new(data.start.min(end), end).moved(ir.start_of(region.parent()?)))
    }

    /// What `op` has from the end of its name up to `end`.
    pub fn own_text(self, op: OpId, end: u32) -> OwnText {
        let (ir, mut start) = (self.ir, self.ir.name_range(op).end);
        let regions = ir[op].regions().iter().take(MOST_REGIONS).filter_map(|&region| ir[region].braces);
        let mut holes: Vec<TextRange> = regions.map(|braces| braces.moved(ir.start_of(op))).collect();
        holes.sort_unstable();
        holes.push(TextRange::empty(end));
        let mut text = OwnText { windows: Vec::new(), tokens: Vec::new(), is_whole: true };
        for hole in holes {
            if start < end && start <= hole.start && text.is_whole {
                let wanted = TextRange::new(start, end.min(hole.start + 1));
                let mut window = self.window(wanted);
                text.is_whole = window.range().end >= wanted.end;
                text.tokens.append(&mut window.tokens);
                text.windows.push(window);
            }
            start = hole.end;
        }
        text
    }

    /// Where `text` spells `ty` as a whole, and not as a part of another type.
    pub fn places_of_type(self, text: &OwnText, ty: Type) -> Vec<TextRange> {
        let shown: String = shortened(ty.show(self.cx), LONGEST_TYPE).split_whitespace().collect();
        let (mut places, mut index) = (Vec::new(), 0);
        while let Some(first) = text.tokens.get(index) {
            let end =
                if first.kind == Tok::LParen { index + 1 } else { text.end_of_term(index).min(text.tokens.len()) };
            let tokens = &text.tokens[index..if shown.starts_with('(') { text.tokens.len() } else { end }];
            let last = self.spell(text, tokens, ty, &shown);
            places.extend(last.map(|last| TextRange::new(first.range.start, last.range.end)));
            index = end;
        }
        places
    }

    /// The last of the tokens that spell `shown`, if the first ones do. What follows an inner alias is not compared.
    fn spell(self, text: &OwnText, tokens: &[Token], ty: Type, mut shown: &str) -> Option<Token> {
        for (index, token) in tokens.iter().enumerate() {
            let spelling = text.text(token.range);
            let is_name = matches!(token.kind, Tok::Hash | Tok::Bang);
            if let Some(value) = is_name.then(|| self.ir.alias_value(self.cx.existing_name(spelling)?)).flatten() {
                let is_same = value.as_type(self.cx) == Some(ty);
                return if index == 0 { is_same.then_some(*token) } else { tokens.last().copied() };
            }
            shown = shown.strip_prefix(spelling)?;
            if shown.is_empty() {
                let has_parameters = tokens.get(index + 1).is_some_and(|next| next.kind == Tok::Less);
                return (!has_parameters).then_some(*token);
            }
        }
        None
    }
}

impl OwnText {
    pub fn text(&self, range: TextRange) -> &str {
        self.windows.iter().find(|window| window.range().covers(range)).map_or("", |window| window.text(range))
    }

    /// The index behind a name with its `<...>`, or behind a bracket with all that it holds. It is past the end of
    /// the tokens if a bracket stays open.
    pub fn end_of_term(&self, first: usize) -> usize {
        let kind = |index: usize| self.tokens.get(index).map(|token| token.kind);
        let has_parameters =
            matches!(kind(first), Some(Tok::Word | Tok::Hash | Tok::Bang)) && kind(first + 1) == Some(Tok::Less);
        let mut depth = 0;
        for index in first + usize::from(has_parameters)..self.tokens.len() {
            depth += nesting(&self.tokens, index);
            if depth <= 0 {
                return index + 1;
            }
        }
        self.tokens.len() + 1
    }
}

/// 1 if the token at `index` opens a bracket, and -1 if it closes one. An integer set's `>=` and `<=` do neither.
pub fn nesting(tokens: &[Token], index: usize) -> i32 {
    let token = tokens[index];
    let compares = |next: &Token| next.kind == Tok::Equal && next.range.start == token.range.end;
    match token.kind {
        Tok::Less | Tok::Greater if tokens.get(index + 1).is_some_and(compares) => 0,
        Tok::LParen | Tok::LSquare | Tok::LBrace | Tok::Less => 1,
        Tok::RParen | Tok::RSquare | Tok::RBrace | Tok::Greater => -1,
        _ => 0,
    }
}
