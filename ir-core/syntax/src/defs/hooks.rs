//! What dialects supply by hand for their types and attributes, and the syntax of each definition that results.
//!
//! Definitions are named as in their specs, such as `llvm.ptr`. A name need not have a spec: registering a parser and
//! a printer is all it takes to add a type or an attribute that ODS lacks.

use std::fmt;

use ir::spec::DefSpec;
use ir::{Attr, Context, DefName, LazyMap, Type};
use rustc_hash::FxHashMap;

use super::Entity;
use super::format::DefFormat;
use crate::{Parsed, Parser, Syntax};

/// Parses what follows a type's mnemonic. If it gives up, the type is opaque.
pub type ParseType = fn(&mut Parser<'_>) -> Parsed<Type>;
/// As [`ParseType`]. It is given the trailing `: type`, or the type that the context implies.
pub type ParseAttr = fn(&mut Parser<'_>, Option<Type>) -> Parsed<Attr>;
/// Writes what follows the mnemonic, given the parameters, or a custom directive, given its arguments. For a spec that
/// `lacks_mnemonic`, it writes the mnemonic too.
pub type PrintDef = fn(&Syntax, &Context, &[Option<Attr>], &mut fmt::Formatter<'_>) -> fmt::Result;
/// Checks the parameters. The error is MLIR's message.
pub type VerifyDef = fn(&Context, &[Option<Attr>]) -> Result<(), String>;
/// As [`VerifyDef`], for an attribute that is the encoding of a tensor with this shape and element type.
pub type VerifyEncoding = fn(&Context, &[Option<Attr>], &[i64], Type) -> Result<(), String>;
/// Fills in the arguments of a `custom<Name>(...)`, among which a `ref` or a string has its value already. At the start
/// of an optional group, it consumes nothing if the group is absent.
pub type ParseDefDirective = fn(&mut Parser<'_>, &mut [Option<Attr>]) -> Parsed;
pub type ParseParam = fn(&mut Parser<'_>) -> Parsed<Attr>;
pub type PrintParam = fn(&Syntax, &Context, Attr, &mut fmt::Formatter<'_>) -> fmt::Result;

#[derive(Default)]
pub(crate) struct Hooks {
    pub(super) types: Table<ParseType>,
    pub(super) attrs: Table<ParseAttr>,
    encodings: FxHashMap<DefName, VerifyEncoding>,
    /// By dialect and name.
    pub(super) directives: FxHashMap<(&'static str, &'static str), (ParseDefDirective, PrintDef)>,
    /// By definition and parameter.
    pub(super) params: FxHashMap<(&'static str, &'static str), (ParseParam, PrintParam)>,
}

pub(super) struct Table<P> {
    parsers: FxHashMap<DefName, P>,
    printers: FxHashMap<DefName, PrintDef>,
    verifiers: FxHashMap<DefName, VerifyDef>,
    pub fallbacks: FxHashMap<&'static str, P>,
    compiled: LazyMap<DefName, DefSyntax<P>>,
}

impl<P> Default for Table<P> {
    fn default() -> Self {
        Self {
            parsers: FxHashMap::default(),
            printers: FxHashMap::default(),
            verifiers: FxHashMap::default(),
            fallbacks: FxHashMap::default(),
            compiled: LazyMap::default(),
        }
    }
}

impl crate::Hooks {
    /// The parser of `!dialect.mnemonic`. It takes the place of any declarative format.
    pub fn parse_type(&mut self, def: &str, parse: ParseType) {
        self.defs.types.parsers.insert(def.into(), parse);
    }

    pub fn parse_attr(&mut self, def: &str, parse: ParseAttr) {
        self.defs.attrs.parsers.insert(def.into(), parse);
    }

    pub fn print_type(&mut self, def: &str, print: PrintDef) {
        self.defs.types.printers.insert(def.into(), print);
    }

    pub fn print_attr(&mut self, def: &str, print: PrintDef) {
        self.defs.attrs.printers.insert(def.into(), print);
    }

    /// Runs whenever the type is parsed, as in MLIR, whether by its format or by a hook.
    pub fn verify_type(&mut self, def: &str, verify: VerifyDef) {
        self.defs.types.verifiers.insert(def.into(), verify);
    }

    pub fn verify_attr(&mut self, def: &str, verify: VerifyDef) {
        self.defs.attrs.verifiers.insert(def.into(), verify);
    }

    /// `VerifiableTensorEncoding`. An unranked tensor is given no dimensions.
    pub fn verify_encoding(&mut self, def: &str, verify: VerifyEncoding) {
        self.defs.encodings.insert(def.into(), verify);
    }

    /// Parses, or refuses, a type of the dialect that starts with no known mnemonic. Nothing has been consumed.
    pub fn parse_other_types(&mut self, dialect: &'static str, parse: ParseType) {
        self.defs.types.fallbacks.insert(dialect, parse);
    }

    pub fn parse_other_attrs(&mut self, dialect: &'static str, parse: ParseAttr) {
        self.defs.attrs.fallbacks.insert(dialect, parse);
    }

    /// A `custom<Name>` in the formats of the dialect's types and attributes.
    pub fn def_directive(
        &mut self,
        dialect: &'static str,
        name: &'static str,
        parse: ParseDefDirective,
        print: PrintDef,
    ) {
        self.defs.directives.insert((dialect, name), (parse, print));
    }

    /// The syntax of one parameter in a declarative format, in place of that of its kind.
    pub fn def_param(&mut self, def: &'static str, param: &'static str, parse: ParseParam, print: PrintParam) {
        self.defs.params.insert((def, param), (parse, print));
    }
}

/// How one definition is written and checked.
pub(super) struct DefSyntax<P> {
    pub body: Body<P>,
    pub printer: Option<PrintDef>,
    pub verifier: Option<VerifyDef>,
}

/// What follows a mnemonic.
pub(super) enum Body<P> {
    /// No type or attribute is written with this name.
    Undefined,
    Empty,
    Format(DefFormat),
    Hook(P),
    Unreadable,
}

impl Syntax {
    /// Whether we cannot read what follows the type's mnemonic.
    pub fn is_opaque_type(&self, cx: &Context, def: DefName) -> bool {
        matches!(self.hooks.defs.syntax_of::<Type>(cx, def).body, Body::Unreadable | Body::Undefined)
    }

    pub fn is_opaque_attr(&self, cx: &Context, def: DefName) -> bool {
        matches!(self.hooks.defs.syntax_of::<Attr>(cx, def).body, Body::Unreadable | Body::Undefined)
    }
}

impl Hooks {
    /// What is wrong with the attribute as a tensor's encoding.
    pub(crate) fn encoding_fault(&self, cx: &Context, encoding: Attr, shape: &[i64], element: Type) -> Option<String> {
        let instance = encoding.instance(cx)?;
        self.encodings.get(&instance.def)?(cx, &instance.params, shape, element).err()
    }

    pub(super) fn syntax_of<T: Entity>(&self, cx: &Context, def: DefName) -> &DefSyntax<T::Parse> {
        let table = T::table(self);
        table.compiled.get_or_init(def, || DefSyntax {
            body: match (table.parsers.get(&def), T::spec(cx, def)) {
                (Some(parse), _) => Body::Hook(*parse),
                (None, Some(spec)) => self.declared_body(def, spec),
                (None, None) => Body::Undefined,
            },
            printer: table.printers.get(&def).copied(),
            verifier: table.verifiers.get(&def).copied(),
        })
    }

    fn declared_body<P>(&self, def: DefName, spec: &DefSpec) -> Body<P> {
        match &spec.format {
            _ if spec.lacks_mnemonic => Body::Undefined,
            Some(text) => DefFormat::compile(def, spec, text, self).map_or(Body::Unreadable, Body::Format),
            None if spec.has_custom_syntax || !spec.parameters.is_empty() => Body::Unreadable,
            None => Body::Empty,
        }
    }
}
