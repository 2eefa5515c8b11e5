//! Locations.

use ir::{Attr, AttrKind, Location, Name};
use rustc_hash::FxHashSet;

use super::{implements, is_unreadable};
use crate::{Brackets, Parsed, Parser, Tok, lexer};

const LINE: &str = "expected integer line number in FileLineColRange";
const COLUMN: &str = "expected integer column number in FileLineColRange";

impl Parser<'_> {
    /// What is inside `loc(...)`.
    pub fn location(&mut self) -> Parsed<Attr> {
        self.nested(|p| match (p.peek(), p.spelling()) {
            (Tok::String, _) => p.file_or_name_location(),
            (Tok::Hash, _) => {
                let (cx, attr) = (p.cx, p.extended_attr(None)?);
                if attr.as_location(cx).is_some() || is_unreadable(cx, attr) || implements(cx, attr, "LocationAttr") {
                    return Ok(attr);
                }
                p.error(format_args!("expected location attribute, but got{}", attr.show(cx)))
            }
            (_, "unknown") => {
                p.bump();
                Ok(p.location_attr(Location::Unknown))
            }
            (_, "callsite") => p.keyword_around(Tok::LParen, Self::call_site, Tok::RParen, " in callsite location"),
            (_, "fused") => p.fused_location(),
            _ => p.wrong_token("expected location instance"),
        })
    }

    fn location_attr(&self, location: Location) -> Attr {
        self.cx.attr(AttrKind::Location(location))
    }

    /// `callee at caller`.
    fn call_site(&mut self) -> Parsed<Attr> {
        let callee = self.location()?;
        if !self.eat_keyword("at") {
            return self.wrong_token("expected 'at' in callsite location");
        }
        let caller = self.location()?;
        Ok(self.location_attr(Location::CallSite { callee, caller }))
    }

    /// `fused<metadata>[a, b]`. Unknown and repeated parts are dropped, and parts fused in the same way are merged.
    fn fused_location(&mut self) -> Parsed<Attr> {
        self.bump();
        let mut metadata = None;
        if self.eat(Tok::Less) {
            metadata = Some(self.attr()?);
            self.expect_in(Tok::Greater, " after fused location metadata")?;
        }
        let mut locations = Vec::new();
        self.list_in(Brackets::Square, " in fused location", |p| {
            let part = p.location()?;
            match part.as_location(p.cx) {
                Some(Location::Unknown) => {}
                Some(Location::Fused { locations: parts, metadata: own }) if *own == metadata => {
                    locations.extend(parts)
                }
                _ => locations.push(part),
            }
            Ok(())
        })?;
        let mut seen = FxHashSet::default();
        locations.retain(|part| seen.insert(*part));
        if locations.is_empty() {
            locations.push(self.location_attr(Location::Unknown));
        }
        Ok(match (&locations[..], metadata) {
            ([only], None) => *only,
            _ => self.location_attr(Location::Fused { locations: locations.into(), metadata }),
        })
    }

    /// `"file":1:2` or `"name"(child)`.
    fn file_or_name_location(&mut self) -> Parsed<Attr> {
        let token = self.bump();
        let name = match token.contains('\\') {
            true => self.cx.name(&String::from_utf8_lossy(&lexer::unescape(token))),
            false => self.name(&token[1..token.len() - 1]),
        };
        if self.eat(Tok::Colon) {
            return self.file_position(name).map(|location| self.location_attr(location));
        }
        let mut child = None;
        if self.eat(Tok::LParen) {
            child = Some(self.location()?).filter(|child| child.as_location(self.cx) != Some(&Location::Unknown));
            self.expect_in(Tok::RParen, " after child location of NameLoc")?;
        }
        Ok(self.location_attr(Location::Named { name, child }))
    }

    /// `1`, `1:2`, `1:2 to :3` or `1:2 to 3:4`.
    fn file_position(&mut self, file: Name) -> Parsed<Location> {
        let line = self.coordinate(LINE)?;
        if !self.eat(Tok::Colon) {
            return Ok(Location::File { file, line, column: 0, end: None });
        }
        let column = self.coordinate(COLUMN)?;
        let mut end = None;
        if self.eat_keyword("to") {
            let end_line = if self.at(Tok::Integer) { self.coordinate(LINE)? } else { line };
            self.expect_or(Tok::Colon, "expected either integer or `:` post `to` in FileLineColRange")?;
            end = Some((end_line, self.coordinate(COLUMN)?)).filter(|end| *end != (line, column));
        }
        Ok(Location::File { file, line, column, end })
    }

    fn coordinate(&mut self, message: &str) -> Parsed<u32> {
        let Some(number) = self.peek_unsigned() else { return self.wrong_token(message) };
        self.bump();
        Ok(number)
    }
}
