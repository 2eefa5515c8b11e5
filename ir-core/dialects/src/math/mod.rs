//! `math`.

pub(crate) mod fold;
