//! `arith`.

pub(crate) mod fold;
