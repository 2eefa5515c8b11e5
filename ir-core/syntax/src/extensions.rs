//! Tells a typo from a name that other code adds to an extensible dialect.

use ir::Dialect;

/// Whether a full name that the dialect lacks may belong to an extension. One that is a slip or two from the name of
/// a known op or type is taken for a mistake.
pub fn may_be_extension(dialect: &Dialect, name: &str) -> bool {
    let spec = dialect.spec();
    if !spec.is_extensible {
        return false;
    }
    // Short names are near each other by chance.
    let slips = if name.len() <= spec.name.len() + 6 { 1 } else { 2 };
    let is_near = |known: &str| known.len().abs_diff(name.len()) <= slips && strsim::osa_distance(known, name) <= slips;
    !dialect.source.op_names().into_iter().chain(spec.types.iter().map(|ty| ty.name.as_str())).any(is_near)
}
