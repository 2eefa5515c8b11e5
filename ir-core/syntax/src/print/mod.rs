//! The printer.

use std::fmt;

use ir::{Attr, Context, Spelling, Type};

use crate::Syntax;

impl Spelling for Syntax {
    fn write_type(&self, cx: &Context, ty: Type, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}", ty.kind(cx))
    }

    fn write_attr(&self, cx: &Context, attr: Attr, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}", attr.kind(cx))
    }
}
