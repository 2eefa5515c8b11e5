//! `complex`.

pub(crate) mod fold;
