//! The interned data of one section. Ids are only meaningful with the context that made them.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::intern::Interner;
use crate::{Attr, AttrKind, DefName, Registry, Type, TypeKind};

/// An interned identifier: the name of an attribute, a value (with its `%`), a block or an alias.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);

impl Name {
    #[inline]
    pub fn id(self) -> u32 {
        self.0
    }

    /// The name of a value or block that has none.
    pub const EMPTY: Name = Name(0);
    pub const SYM_NAME: Name = Name(1);
    pub const OPERAND_SEGMENT_SIZES: Name = Name(2);
    pub const RESULT_SEGMENT_SIZES: Name = Name(3);
    const FIXED: [&str; 4] = ["", "sym_name", "operandSegmentSizes", "resultSegmentSizes"];

    /// MLIR's printer makes names by counting, and a file can have millions. Their ids are worked out, not interned.
    const COUNTED: [&str; 4] = ["%", "%arg", "^bb", "#loc"];
    const IS_NUMBERED: u32 = 1 << 31;

    /// The name, if it is one that needs no context.
    #[inline(always)]
    pub fn numbered(text: &[u8]) -> Option<Name> {
        let (prefix, digits) = match text {
            [b'%', b'0'..=b'9', ..] => (0, &text[1..]),
            [b'%', b'a', b'r', b'g', digits @ ..] => (1, digits),
            [b'^', b'b', b'b', digits @ ..] => (2, digits),
            [b'#', b'l', b'o', b'c', digits @ ..] => (3, digits),
            _ => return None,
        };
        if matches!(digits, [] | [b'0', _, ..]) || digits.len() > 8 {
            return None;
        }
        let push = |number: u32, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + u32::from(digit - b'0'));
        Some(Name(Self::IS_NUMBERED | digits.iter().try_fold(0, push)? << 2 | prefix))
    }

    fn prefix_and_number(self) -> Option<(&'static str, u32)> {
        let bits = self.0.checked_sub(Self::IS_NUMBERED)?;
        Some((Self::COUNTED[bits as usize % 4], bits >> 2))
    }

    #[inline]
    pub fn text(self, cx: &Context) -> &str {
        #[cold]
        fn spell(cx: &Context, (prefix, number): (&str, u32)) -> u32 {
            cx.names.intern::<str, _>(format!("{prefix}{number}"))
        }
        cx.names.get(self.prefix_and_number().map_or(self.0, |parts| spell(cx, parts)))
    }

    /// The length of its text.
    pub fn width(self, cx: &Context) -> usize {
        let width = |(prefix, number): (&str, u32)| prefix.len() + number.max(1).ilog10() as usize + 1;
        self.prefix_and_number().map_or_else(|| self.text(cx).len(), width)
    }
}

/// Writes types and attributes as MLIR does. The syntax crate provides it, so that messages can be made anywhere.
pub trait Spelling: Send + Sync {
    fn write_type(&self, cx: &Context, ty: Type, out: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn write_attr(&self, cx: &Context, attr: Attr, out: &mut fmt::Formatter<'_>) -> fmt::Result;
}

/// Owns a section's types, attributes and names. It only grows, and threads share it.
pub struct Context {
    pub registry: Arc<Registry>,
    pub(crate) spelling: Arc<dyn Spelling>,
    names: Interner<Box<str>>,
    pub(crate) types: Interner<TypeKind>,
    /// Locations are a family, as one thread usually reads all of their aliases.
    pub(crate) attrs: Interner<AttrKind, 2>,
    declarations: Mutex<Declarations>,
    /// The latest types that a dialect has accepted, each with the id of what it asked.
    accepted: [AtomicU64; 32],
}

#[derive(Default)]
struct Declarations {
    values: FxHashMap<Attr, Attr>,
    order_matters: bool,
}

impl Context {
    pub fn new(registry: Arc<Registry>, spelling: Arc<dyn Spelling>) -> Self {
        let cx = Self {
            registry,
            spelling,
            names: Interner::default(),
            types: Interner::default(),
            attrs: Interner::default(),
            declarations: Mutex::default(),
            accepted: Default::default(),
        };
        for name in Name::FIXED {
            cx.name(name);
        }
        for kind in Type::FIXED {
            cx.ty(kind);
        }
        for kind in Attr::FIXED {
            cx.attr(kind);
        }
        cx
    }

    pub fn name(&self, text: &str) -> Name {
        Name::numbered(text.as_bytes()).unwrap_or_else(|| Name(self.names.intern::<str, _>(text)))
    }

    /// The name, unless it is sure that nothing in the section has used it.
    pub fn existing_name(&self, text: &str) -> Option<Name> {
        Name::numbered(text.as_bytes()).or_else(|| self.names.find(text).map(Name))
    }

    /// How many names, types and attributes it holds.
    pub fn size(&self) -> usize {
        self.names.len() + self.types.len() + self.attrs.len()
    }

    /// Notes that `ty` has passed the test which `user` makes of the types in it, and always will. It may be forgotten.
    pub fn accept(&self, user: DefName, ty: Type) {
        let (slot, entry) = self.accepted_entry(user, ty);
        slot.store(entry, Ordering::Relaxed);
    }

    pub fn has_accepted(&self, user: DefName, ty: Type) -> bool {
        let (slot, entry) = self.accepted_entry(user, ty);
        slot.load(Ordering::Relaxed) == entry
    }

    fn accepted_entry(&self, user: DefName, ty: Type) -> (&AtomicU64, u64) {
        (&self.accepted[ty.id() as usize % self.accepted.len()], (usize::from(user) as u64) << 32 | u64::from(ty.id()))
    }

    /// Records state that holds for the whole section, such as the body of a named struct. The first value stays,
    /// and is the error when a later one differs. Parsers go through `Parser::declare`.
    pub fn declare(&self, key: Attr, value: Attr) -> Result<(), Attr> {
        let mut declarations = self.declarations();
        let first = *declarations.values.entry(key).or_insert(value);
        declarations.order_matters |= first != value;
        if first == value { Ok(()) } else { Err(first) }
    }

    pub fn declared(&self, key: Attr) -> Option<Attr> {
        self.declarations().values.get(&key).copied()
    }

    /// Notes that some text leans on a declaration made elsewhere, such as a named type written without its body.
    pub fn note_that_declaration_order_matters(&self) {
        self.declarations().order_matters = true;
    }

    /// Whether the declarations may differ from what reading the section once, in order, would give.
    pub fn declaration_order_matters(&self) -> bool {
        self.declarations().order_matters
    }

    fn declarations(&self) -> MutexGuard<'_, Declarations> {
        self.declarations.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
