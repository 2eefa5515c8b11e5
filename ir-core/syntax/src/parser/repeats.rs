//! Types and dialects' attributes repeat, so a spelling that was parsed before is only looked up.

use ir::{Attr, DefName, TextRange, Type};

use super::{MAX_DEPTH, Parsed, Parser};
use crate::Tok;

/// Longer types are parsed each time. The types in them would each be searched for their end too.
const LONGEST_TYPE: usize = 4000;
/// Longer attributes, such as debug information, seldom come twice.
const LONGEST_ATTR: usize = 64;

/// What a spelling was parsed as.
#[derive(Clone, Copy)]
pub(super) struct KnownType {
    ty: Type,
    /// What parsing it meant for its op, for [`Parser::repeat_effects`].
    effects: Option<u32>,
}

impl Parser<'_> {
    /// Any type.
    pub fn ty(&mut self) -> Parsed<Type> {
        let is_named = matches!(self.peek(), Tok::Word | Tok::Bang);
        let range = is_named.then(|| self.with_likely_body(self.range(), LONGEST_TYPE)).flatten();
        if let Some(range) = range
            && let Some(known) = self.known_types.get(self.bytes(range)).filter(|_| self.is_shallow())
            && known.effects.is_none_or(|effects| self.repeat_effects(effects))
        {
            self.seek(range.end);
            return Ok(known.ty);
        }
        self.new_type(range)
    }

    #[inline(never)]
    fn new_type(&mut self, likely_range: Option<TextRange>) -> Parsed<Type> {
        let before = self.watch_effects();
        self.findings.spellings_parsed += 1;
        let ty = self.nested(Self::uncached_type)?;
        if let Some(range) = likely_range.filter(|range| range.end == self.last_end)
            && let Some(effects) = self.effects_since(before)
        {
            self.known_types.insert(self.bytes(range), KnownType { ty, effects });
        }
        Ok(ty)
    }

    /// At `#dialect.name<...>`, or at the `<...>` of an attribute of `stripped`. The outcome of `parse` must depend on
    /// no other text, except on whether a colon follows.
    pub(crate) fn repeated_attr(
        &mut self,
        stripped: Option<DefName>,
        parse: impl FnOnce(&mut Self) -> Parsed<Attr>,
    ) -> Parsed<Attr> {
        let name = if stripped.is_some() { TextRange::empty(self.range().start) } else { self.range() };
        let Some(range) = self.with_likely_body(name, LONGEST_ATTR).filter(|&range| range != name) else {
            return parse(self);
        };
        let (start, before) = (self.mark(), self.watch_effects());
        if let Some((def, attr)) = self.known_attrs.get(self.bytes(range))
            && def == stripped
            && self.is_shallow()
        {
            self.seek(range.end);
            if stripped.is_some() || !self.at(Tok::Colon) {
                return Ok(attr);
            }
            self.reset(start);
        }
        self.findings.spellings_parsed += 1;
        let attr = parse(self)?;
        if self.last_end == range.end && !self.had_effects_since(before) {
            self.known_attrs.insert(self.bytes(range), (stripped, attr));
        }
        Ok(attr)
    }

    /// Near the limit on depth, a known spelling could be too deep.
    #[inline]
    fn is_shallow(&self) -> bool {
        self.depth < MAX_DEPTH / 4
    }

    /// A name and any `<...>` behind it, by counting brackets alone. A wrong guess is never remembered.
    #[inline]
    fn with_likely_body(&self, name: TextRange, longest: usize) -> Option<TextRange> {
        let rest = &self.text.as_bytes()[(name.end - self.base) as usize..];
        if rest.first() != Some(&b'<') {
            return Some(name);
        }
        Some(TextRange::new(name.start, name.end + bracketed_length(&rest[..rest.len().min(longest)])? as u32))
    }
}

/// From the `<` that `text` starts with to behind its `>`.
#[inline]
fn bracketed_length(text: &[u8]) -> Option<usize> {
    const STRIDE: usize = 32;
    let (mut depth, mut length) = (1, 1);
    while depth > 0 {
        length += memchr::memchr2(b'<', b'>', &text[length..])? + 1;
        depth = if text[length - 1] == b'<' { depth + 1 } else { depth - 1 };
        // Flang's records have hundreds of brackets, which are counted faster than they are found one by one.
        while let Some(run) = text[length..].first_chunk::<STRIDE>().filter(|_| depth > 2) {
            let count = |bracket: u8| usize::from(run.iter().map(|&byte| u8::from(byte == bracket)).sum::<u8>());
            let Some(lowest) = usize::checked_sub(depth, count(b'>')).filter(|&lowest| lowest > 0) else { break };
            (depth, length) = (lowest + count(b'<'), length + STRIDE);
        }
    }
    Some(length)
}
