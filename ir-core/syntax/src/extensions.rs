//! Tells a mistake from a name that other code adds to an extensible dialect.

use ir::Dialect;

use crate::Parser;

impl Parser<'_> {
    /// Whether a full name that the dialect lacks may belong to an extension. One that the dialect used to have, or that
    /// is a slip or two from the name of one of its ops or types, is taken for a mistake.
    pub fn may_be_extension(&self, dialect: &Dialect, name: &str) -> bool {
        let spec = dialect.spec();
        if !spec.is_extensible || self.syntax.hooks.is_former_name.is_some_and(|is_former| is_former(name)) {
            return false;
        }
        // Short names are near each other by chance.
        let slips = if name.len() <= spec.name.len() + 6 { 1 } else { 2 };
        let is_near =
            |known: &str| known.len().abs_diff(name.len()) <= slips && strsim::osa_distance(known, name) <= slips;
        !dialect.source.op_names().into_iter().chain(spec.types.iter().map(|ty| ty.name.as_str())).any(is_near)
    }
}
