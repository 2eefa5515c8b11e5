//! Names of ops, types and attributes as small numbers that are the same throughout the process.
//!
//! They are never freed, so only names from specs, code and configuration are interned, never those being typed.

use std::fmt;
use std::sync::LazyLock;

use crate::intern::Interner;

/// What comes before the first dot of a name. For text this short, a loop is several times faster than `split_once`.
#[inline]
pub fn dialect_prefix(name: &str) -> Option<&str> {
    name.bytes().position(|byte| byte == b'.').map(|dot| &name[..dot])
}

macro_rules! qualified_name {
    ($(#[$doc:meta])* $name:ident $table:ident [$($constant:ident $index:literal $text:literal),*]) => {
        static $table: LazyLock<Interner<Box<str>>> = LazyLock::new(|| {
            let table = Interner::default();
            $(assert_eq!(table.intern::<str, _>($text), $index);)*
            table
        });

        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $name(pub(super) u32);

        impl $name {
            $(pub const $constant: $name = $name($index);)*

            pub fn new(text: &str) -> Self {
                Self($table.intern::<str, _>(text))
            }

            /// The name, if a spec, code or configuration has mentioned it.
            pub fn existing(text: &str) -> Option<Self> {
                $table.find(text).map(Self)
            }

            pub fn text(self) -> &'static str {
                $table.get(self.0)
            }

            pub fn dialect(self) -> &'static str {
                dialect_prefix(self.text()).unwrap_or(self.text())
            }

            /// The name without its dialect.
            pub fn mnemonic(self) -> &'static str {
                self.text().split_once('.').map_or("", |(_, mnemonic)| mnemonic)
            }
        }

        impl From<$name> for usize {
            fn from(name: $name) -> usize {
                name.0 as usize
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self::new(text)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.pad(self.text())
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.pad(self.text())
            }
        }
    };
}

qualified_name! {
    /// One op, such as `arith.addi`. Every op without a spec is `UNREGISTERED`, and keeps its spelling itself.
    /// `DEFINITION` stands for top-level text that is no op: an alias, or a `{-# #-}` block.
    OpName OP_NAMES [
        UNREGISTERED 0 "<unregistered>",
        DEFINITION 1 "<definition>",
        MODULE 2 "builtin.module",
        CAST 3 "builtin.unrealized_conversion_cast"
    ]
}

qualified_name! {
    /// One kind of dialect type or attribute, such as `llvm.ptr`, without its `!` or `#`.
    DefName DEF_NAMES [UNREGISTERED 0 "<unregistered>"]
}

/// The [`OpName`] of a literal, looked up once.
#[macro_export]
macro_rules! op_name {
    ($text:literal) => {{
        static NAME: ::std::sync::LazyLock<$crate::OpName> = ::std::sync::LazyLock::new(|| $crate::OpName::new($text));
        *NAME
    }};
}

/// The [`DefName`] of a literal, looked up once.
#[macro_export]
macro_rules! def_name {
    ($text:literal) => {{
        static NAME: ::std::sync::LazyLock<$crate::DefName> =
            ::std::sync::LazyLock::new(|| $crate::DefName::new($text));
        *NAME
    }};
}
