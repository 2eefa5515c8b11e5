//! The `{-# ... #-}` block that holds a file's resources. Blobs are checked where they are, and never decoded.

use super::elements::{decode_hex, hex_digits};
use crate::{Parsed, Parser, Tok};

const RESOURCE_KEY: &str = "expected identifier key for 'resource' entry";

impl<'a> Parser<'a> {
    /// A whole `{-# ... #-}` block.
    pub(crate) fn file_metadata(&mut self) -> Parsed {
        self.bump();
        self.list_until(Tok::MetadataEnd, |p| {
            let place = p.range();
            let Some(key) = p.optional_keyword() else {
                return p.error("expected identifier key in file metadata dictionary");
            };
            p.expect(Tok::Colon)?;
            if !matches!(key, "dialect_resources" | "external_resources") {
                return p.error_at(place, format_args!("unknown key '{key}' in file metadata dictionary"));
            }
            p.expect(Tok::LBrace)?;
            p.list_until(Tok::RBrace, |p| p.resource_group(key == "dialect_resources"))
        })
    }

    /// `owner: {key: value, ...}`.
    fn resource_group(&mut self, is_of_dialect: bool) -> Parsed {
        let place = self.range();
        let Some(owner) = self.optional_keyword() else { return self.error(RESOURCE_KEY) };
        self.expect(Tok::Colon)?;
        self.expect(Tok::LBrace)?;
        if is_of_dialect && self.cx.registry.dialect(owner).is_none() {
            self.note_unknown_dialect(owner, place);
        }
        self.list_until(Tok::RBrace, |p| {
            if !is_of_dialect && !matches!(p.peek(), Tok::Word | Tok::String) {
                return p.error("expected identifier key for 'external_resources' entry");
            }
            let key = p.resource_key()?;
            p.expect(Tok::Colon)?;
            if is_of_dialect && owner == "builtin" {
                p.check_blob(&key)?;
            } else if matches!(p.peek(), Tok::Error | Tok::Eof) {
                return p.error("expected a resource value");
            }
            p.bump();
            Ok(())
        })
    }

    pub(super) fn resource_key(&mut self) -> Parsed<Box<str>> {
        match self.optional_keyword_or_string() {
            Some(key) => Ok(String::from_utf8_lossy(&key).into()),
            None => self.error(RESOURCE_KEY),
        }
    }

    fn check_blob(&mut self, key: &str) -> Parsed {
        const ALIGNMENT: &str = " to encode alignment in first 4 bytes";
        let detail = match hex_digits(self.spelling()).map(|digits| digits.get(..8)) {
            None => String::new(),
            Some(None) => ALIGNMENT.to_owned(),
            Some(Some(digits)) => match decode_hex(digits).rfold(0u32, |high, low| high << 8 | u32::from(low)) {
                alignment if alignment.count_ones() <= 1 => return Ok(()),
                alignment => format!("{ALIGNMENT}, but got non-power-of-2 value: {alignment}"),
            },
        };
        self.error(format_args!("expected hex string blob for key '{key}'{detail}"))
    }
}
