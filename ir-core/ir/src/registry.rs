//! The dialects in effect. Nothing is decoded until it is asked for, so starting up costs almost nothing.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::spec::{DefSpec, DialectSpec, NativeFn, OpSpec};
use crate::{DefName, LazyMap, OpName};

/// Where one dialect's specs come from.
pub trait DialectSource: std::any::Any + Send + Sync {
    fn spec(&self) -> DialectSpec;
    /// With the dialect's prefix.
    fn op_names(&self) -> Vec<&str>;
    fn op(&self, name: &str) -> Option<OpSpec>;
}

#[derive(Default)]
pub struct Registry {
    dialects: FxHashMap<String, Dialect>,
    ops: LazyMap<OpName, Option<OpInfo>>,
    types: LazyMap<DefName, Option<DefSpec>>,
    attributes: LazyMap<DefName, Option<DefSpec>>,
    natives: FxHashMap<&'static str, NativeFn>,
}

pub struct Dialect {
    pub source: Arc<dyn DialectSource>,
    spec: OnceLock<DialectSpec>,
}

impl Dialect {
    pub fn spec(&self) -> &DialectSpec {
        self.spec.get_or_init(|| self.source.spec())
    }
}

/// An op's spec, with what hot paths ask of it worked out once.
pub struct OpInfo {
    pub name: OpName,
    pub spec: OpSpec,
    pub traits: Traits,
}

macro_rules! traits {
    ($($flag:ident $bit:literal $name:literal,)*) => {
        bitflags::bitflags! {
            /// The traits that the core asks about. Others are looked up in the spec.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct Traits: u32 { $(const $flag = 1 << $bit;)* }
        }

        impl Traits {
            fn of(spec: &OpSpec) -> Self {
                let flag = |name: &str| match name { $($name => Self::$flag,)* _ => Self::empty() };
                spec.traits.iter().map(|spec| flag(&spec.name)).collect()
            }
        }
    };
}

traits! {
    TERMINATOR 0 "IsTerminator",
    ISOLATED 1 "IsIsolatedFromAbove",
    SYMBOL_TABLE 2 "SymbolTable",
    SYMBOL 3 "SymbolOpInterface",
    FUNCTION 4 "FunctionOpInterface",
    NO_TERMINATOR 5 "NoTerminator",
    SINGLE_BLOCK 6 "SingleBlock",
    CONSTANT 7 "ConstantLike",
    COMMUTATIVE 8 "IsCommutative",
    SIZED_OPERANDS 9 "AttrSizedOperandSegments",
    SIZED_RESULTS 10 "AttrSizedResultSegments",
    REGION_KINDS 11 "RegionKindInterface",
    RETURN_LIKE 12 "ReturnLike",
    IDEMPOTENT 13 "IsIdempotent",
    INVOLUTION 14 "IsInvolution",
    CAST 15 "CastOpInterface",
}

impl Registry {
    /// A later dialect replaces an earlier one of the same name.
    pub fn new(dialects: impl IntoIterator<Item = (impl Into<String>, Arc<dyn DialectSource>)>) -> Self {
        let entry = |(name, source): (_, _)| (Into::into(name), Dialect { source, spec: OnceLock::new() });
        Self { dialects: dialects.into_iter().map(entry).collect(), ..Self::default() }
    }

    /// Supplies C++ functions and classes that specs name. One that nothing supplies is unknown.
    pub fn with_natives(mut self, natives: impl IntoIterator<Item = (&'static str, NativeFn)>) -> Self {
        self.natives.extend(natives);
        self
    }

    pub(crate) fn native(&self, name: &str) -> Option<NativeFn> {
        self.natives.get(name).copied()
    }

    pub fn dialect(&self, name: &str) -> Option<&Dialect> {
        self.dialects.get(name)
    }

    /// Sorted.
    pub fn dialect_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.dialects.keys().map(String::as_str).collect();
        names.sort_unstable();
        names
    }

    #[inline]
    pub fn op(&self, name: OpName) -> Option<&OpInfo> {
        self.ops.get_or_init(name, || Some(OpInfo::new(name, self.decode_op(name.text())?))).as_ref()
    }

    /// Looks an op up by its full name, without interning a name that no op has.
    pub fn op_named(&self, text: &str) -> Option<&OpInfo> {
        if let Some(name) = OpName::existing(text) {
            return self.op(name);
        }
        let (spec, name) = (self.decode_op(text)?, OpName::new(text));
        self.ops.get_or_init(name, || Some(OpInfo::new(name, spec))).as_ref()
    }

    fn decode_op(&self, text: &str) -> Option<OpSpec> {
        self.dialect(text.split_once('.')?.0)?.source.op(text)
    }

    /// Empty for an unregistered op.
    #[inline]
    pub fn traits(&self, name: OpName) -> Traits {
        self.op(name).map_or(Traits::empty(), |info| info.traits)
    }

    pub fn type_def(&self, name: DefName) -> Option<&DefSpec> {
        let decode = || find_def(&self.dialect(name.dialect())?.spec().types, name);
        self.types.get_or_init(name, decode).as_ref()
    }

    pub fn attr_def(&self, name: DefName) -> Option<&DefSpec> {
        let decode = || find_def(&self.dialect(name.dialect())?.spec().attributes, name);
        self.attributes.get_or_init(name, decode).as_ref()
    }
}

fn find_def(defs: &[DefSpec], name: DefName) -> Option<DefSpec> {
    defs.iter().find(|def| def.name == name.text()).cloned()
}

impl OpInfo {
    fn new(name: OpName, spec: OpSpec) -> Self {
        Self { name, traits: Traits::of(&spec), spec }
    }
}
