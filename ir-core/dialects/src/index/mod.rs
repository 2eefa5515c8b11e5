//! `index`.

pub(crate) mod fold;
