//! Searching a whole file, which comes before threads can share out its parsing.

use memchr::memmem::Finder;
use rayon::prelude::*;

const PIECE: usize = 1 << 20;

/// Where `mark` starts, in order. Places that overlap may be left out.
pub(crate) fn find_all(text: &[u8], mark: &str) -> Vec<usize> {
    let finder = Finder::new(mark);
    if text.len() < 2 * PIECE {
        return finder.find_iter(text).collect();
    }
    let in_piece = |start: usize| {
        let piece = &text[start..text.len().min(start + PIECE + mark.len() - 1)];
        finder.find_iter(piece).map(move |at| start + at)
    };
    (0..text.len()).into_par_iter().step_by(PIECE).flat_map_iter(in_piece).collect()
}
