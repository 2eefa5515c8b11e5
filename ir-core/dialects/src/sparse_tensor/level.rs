//! How one level of a sparse tensor is stored, such as `compressed(nonunique)`.

use std::fmt;

use syntax::{Brackets, Parsed, Parser};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Dense,
    Batch,
    Compressed,
    LooseCompressed,
    Singleton,
    Structured,
}

/// In the order of the enum.
const FORMATS: [(Format, &str); 6] = [
    (Format::Dense, "dense"),
    (Format::Batch, "batch"),
    (Format::Compressed, "compressed"),
    (Format::LooseCompressed, "loose_compressed"),
    (Format::Singleton, "singleton"),
    (Format::Structured, "structured"),
];

const NONUNIQUE: u8 = 1;
const NONORDERED: u8 = 2;
const SOA: u8 = 4;
const PROPERTIES: [(u8, &str); 3] = [(NONUNIQUE, "nonunique"), (NONORDERED, "nonordered"), (SOA, "soa")];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Level {
    pub format: Format,
    properties: u8,
    /// A structured level stores `n` out of every `m` entries. As in MLIR, each is a byte.
    n: u8,
    pub m: u8,
}

impl Level {
    pub fn to_bits(self) -> u32 {
        u32::from_le_bytes([self.format as u8, self.properties, self.n, self.m])
    }

    pub fn from_bits(bits: u32) -> Option<Self> {
        let [format, properties, n, m] = bits.to_le_bytes();
        Some(Self { format: FORMATS.get(usize::from(format))?.0, properties, n, m })
    }

    pub fn has_positions(self) -> bool {
        matches!(self.format, Format::Compressed | Format::LooseCompressed)
    }

    pub fn has_coordinates(self) -> bool {
        !matches!(self.format, Format::Dense | Format::Batch)
    }

    pub fn is_singleton(self) -> bool {
        self.format == Format::Singleton
    }

    pub fn is_unique(self) -> bool {
        self.properties & NONUNIQUE == 0
    }

    /// Whether its coordinates have a buffer of their own, as in a structure of arrays.
    pub fn is_soa(self) -> bool {
        self.properties & SOA != 0
    }

    /// Without the properties that do not change how it is stored.
    pub fn stored(self) -> Self {
        Self { properties: self.properties & SOA, ..self }
    }

    pub fn parse(p: &mut Parser<'_>) -> Parsed<Self> {
        let place = p.range();
        let Some(name) = p.optional_keyword() else {
            return p.fail("expected valid level format (e.g. dense, compressed or singleton)");
        };
        let [n, m] = if name == "structured" { structure(p, place)? } else { [0; 2] };
        let mut properties = 0;
        p.list_in(Brackets::OptionalParen, " in level property list", |p| property(p).map(|bit| properties |= bit))?;
        let Some(&(format, _)) = FORMATS.iter().find(|(_, known)| *known == name) else {
            return p.fail_at(place, format_args!("unknown level format: {name}"));
        };
        let level = Self { format, properties, n, m };
        if properties != 0 && !level.has_positions() && !level.is_singleton() {
            return p.fail_at(place, "invalid level type: level format doesn't support the properties");
        }
        Ok(level)
    }
}

/// `[2, 4]`.
fn structure(p: &mut Parser<'_>, place: ir::TextRange) -> Parsed<[u8; 2]> {
    let mut sizes = Vec::new();
    p.list_in(Brackets::OptionalSquare, " in structured n out of m", |p| {
        let place = p.range();
        match p.optional_integer()? {
            None => return p.fail("expected valid integer for structured size"),
            Some(..0) => return p.fail_at(place, "expected structured size to be >= 0"),
            Some(size) => sizes.push(size),
        }
        Ok(())
    })?;
    match sizes[..] {
        [n, m] if n <= m => Ok([n as u8, m as u8]),
        [_, _] => p.fail_at(place, "expected n <= m in n_out_of_m"),
        _ => p.fail_at(place, "expected exactly 2 structured sizes"),
    }
}

fn property(p: &mut Parser<'_>) -> Parsed<u8> {
    let place = p.range();
    let Some(name) = p.optional_keyword() else {
        return p.fail("expected valid level property (e.g. nonordered, nonunique or high)");
    };
    match PROPERTIES.iter().find(|(_, known)| *known == name) {
        Some((bit, _)) => Ok(*bit),
        None => p.fail_at(place, format_args!("unknown level property: {name}")),
    }
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(FORMATS[self.format as usize].1)?;
        if self.format == Format::Structured {
            write!(out, "[{}, {}]", self.n, self.m)?;
        }
        let names: Vec<&str> = PROPERTIES.iter().filter(|(bit, _)| self.properties & bit != 0).map(|it| it.1).collect();
        if names.is_empty() { Ok(()) } else { write!(out, "({})", names.join(", ")) }
    }
}
