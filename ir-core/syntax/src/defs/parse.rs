//! Parses what follows the mnemonic of a type or an attribute, and checks the result.

use ir::spec::{Class, Datum, DefSpec, ParamKind, ParamSpec};
use ir::{Attr, Context, DefName, Instance, TextRange, Type};
use smallvec::{SmallVec, smallvec};

use super::Entity;
use super::format::{Argument, DefFormat, Element, ElementKind, Field};
use super::hooks::Body;
use crate::{Parsed, Parser, Tok};

pub(super) type Values = SmallVec<[Option<Attr>; 8]>;

impl Parser<'_> {
    /// A type of this definition: in full, as an alias, or as what follows its mnemonic.
    pub fn stripped_type(&mut self, def: DefName) -> Parsed<Type> {
        self.stripped(def, None)
    }

    /// As [`Parser::stripped_type`]. `ty` is the type that the context gives the attribute.
    pub fn stripped_attr(&mut self, def: DefName, ty: Option<Type>) -> Parsed<Attr> {
        let body = &self.syntax.hooks.defs.syntax_of::<Attr>(self.cx, def).body;
        if ty.is_none() && self.at(Tok::Less) && matches!(body, Body::Format(format) if format.ends_with(Tok::Greater))
        {
            return self.repeated_attr(Some(def), |p| p.stripped(def, None));
        }
        self.stripped(def, ty)
    }

    /// What follows the mnemonic of a type, for a dialect that writes its types without their prefix.
    pub fn type_body(&mut self, def: DefName) -> Parsed<Type> {
        self.nested(|p| p.def_body(def, None))
    }

    fn stripped<T: Entity>(&mut self, def: DefName, ty: Option<Type>) -> Parsed<T> {
        let (cx, start, mark) = (self.cx, self.range(), self.mark());
        let body = &self.syntax.hooks.defs.syntax_of::<T>(cx, def).body;
        // A project's class may have a `parse` that its record does not show. For the bundled ones, we know.
        let may_parse_itself = || T::spec(cx, def).is_some_and(|spec| spec.origin.is_some());
        if self.at(T::TOKEN) || matches!(body, Body::Empty) || matches!(body, Body::Undefined) && !may_parse_itself() {
            let value = T::parse(self, ty)?;
            let is_expected = value.as_instance(cx).is_some_and(|instance| instance.def == def);
            return if is_expected {
                Ok(value)
            } else {
                self.require_class(&Class::Def(def.text().to_owned()), value, start)
            };
        }
        let result = self.nested(|p| p.def_body(def, ty));
        if result.is_ok() || self.has_error() || self.slice(start) != "<" {
            return result;
        }
        self.reset(mark);
        let range = self.balanced_body()?;
        Ok(T::opaque(cx, format!("{}{def}{}", T::SIGIL, self.slice(range)), ty))
    }

    /// For a value of a hand-written C++ class, which reads for itself what does not start with the `sigil`.
    pub(crate) fn in_full_or_give_up<T>(
        &mut self,
        sigil: Tok,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.at(sigil) { parse(self) } else { self.speculate(parse).map_or_else(|| self.give_up(), Ok) }
    }

    /// Any type, which must be of this class, as when MLIR parses into a variable of it.
    pub fn type_of_class(&mut self, class: &Class) -> Parsed<Type> {
        let (start, ty) = (self.range(), self.ty()?);
        self.require_class(class, ty, start)
    }

    /// For a value that has been parsed from `start` on.
    pub(super) fn require_class<T: Entity>(&mut self, class: &Class, value: T, start: TextRange) -> Parsed<T> {
        let (cx, datum) = (self.cx, value.into());
        if matches!(datum, Datum::Type(Type::UNKNOWN) | Datum::Attr(Attr::UNKNOWN))
            || class.contains(cx, &datum) != Some(false)
        {
            return Ok(value);
        }
        let detail = match (datum, class.type_name()) {
            (Datum::Type(ty), Some(name)) => format!(": expected {name}, but found {}", ty.quoted(cx)),
            _ => String::new(),
        };
        self.fail_at(self.range_from(start), format_args!("invalid kind of {} specified{detail}", T::NOUN))
    }

    pub(super) fn def_body<T: Entity>(&mut self, def: DefName, ty: Option<Type>) -> Parsed<T> {
        let (cx, start) = (self.cx, self.range());
        let value = match (&self.syntax.hooks.defs.syntax_of::<T>(cx, def).body, T::spec(cx, def)) {
            (Body::Empty, _) => T::build(cx, def, &[]),
            (Body::Hook(parse), _) => T::call(*parse, self, ty)?,
            (Body::Format(format), Some(spec)) => T::build(cx, def, &self.by_format(format, spec, ty)?),
            _ => return self.give_up(),
        };
        match value.as_instance(cx).map(|instance| self.check::<T>(instance)) {
            Some(Err(message)) => self.fail_at(self.range_from(start), message),
            _ => Ok(value),
        }
    }

    fn check<T: Entity>(&self, instance: &Instance) -> Result<(), String> {
        let cx = self.cx;
        let specs = T::spec(cx, instance.def).map_or(&[][..], |spec| &spec.parameters);
        for (spec, value) in specs.iter().zip(&instance.params) {
            if let (Some(constraint), Some(value)) = (&spec.constraint, *value) {
                let ty = value.as_type(cx).filter(|_| matches!(spec.kind, ParamKind::Type(_)));
                if constraint.predicate.evaluate(cx, ty.map_or(Datum::Attr(value), Datum::Type)).truth() == Some(false)
                {
                    return Err(format!("failed to verify '{}': {}", spec.name, constraint.summary));
                }
            }
        }
        let verifier = self.syntax.hooks.defs.syntax_of::<T>(cx, instance.def).verifier;
        verifier.map_or(Ok(()), |verify| verify(cx, &instance.params))
    }

    fn by_format(&mut self, format: &DefFormat, spec: &DefSpec, ty: Option<Type>) -> Parsed<Values> {
        let cx = self.cx;
        let mut reader = Reader { specs: &spec.parameters, values: smallvec![None; spec.parameters.len()] };
        if let Some(index) = spec.parameters.iter().position(|param| param.is_self_type) {
            let param = &spec.parameters[index];
            match (ty, &param.kind) {
                (Some(ty), ParamKind::Type(Some(class))) if class.contains(cx, &ty.into()) == Some(false) => {
                    return self.fail("invalid kind of type specified");
                }
                (None, _) if !param.optional => return self.fail("expected a trailing type"),
                _ => reader.values[index] = ty.map(|ty| cx.type_attr(ty)),
            }
        }
        reader.elements(self, &format.elements)?;
        for (param, value) in spec.parameters.iter().zip(&mut reader.values) {
            *value = value.filter(|value| !is_unwritten(cx, param, *value)).or_else(|| param.default_value(cx));
        }
        Ok(reader.values)
    }
}

/// Whether the value is the empty one that an optional parameter without a default has when it is left out.
fn is_unwritten(cx: &Context, param: &ParamSpec, value: Attr) -> bool {
    let is_empty = match param.kind {
        ParamKind::Bool | ParamKind::Int { .. } | ParamKind::Enum(_) => value.as_int(cx) == Some(0),
        ParamKind::String => value.as_bytes(cx).is_some_and(<[u8]>::is_empty),
        ParamKind::Array(_) => value.as_array(cx).is_some_and(<[Attr]>::is_empty),
        _ => false,
    };
    is_empty && param.optional && param.default.is_none() && !param.is_std_optional()
}

pub(super) fn argument_values(cx: &Context, arguments: &[Argument], values: &[Option<Attr>]) -> Values {
    let value = |argument: &Argument| match argument {
        Argument::Param(index) | Argument::Ref(index) => values.get(*index).copied().flatten(),
        Argument::Text(text) => Some(cx.string_attr(&**text)),
    };
    arguments.iter().map(value).collect()
}

/// One run of a format.
struct Reader<'s> {
    specs: &'s [ParamSpec],
    values: Values,
}

impl<'s> Reader<'s> {
    fn elements(&mut self, p: &mut Parser<'_>, elements: &[Element]) -> Parsed {
        elements.iter().try_for_each(|element| self.element(p, &element.kind))
    }

    fn element(&mut self, p: &mut Parser<'_>, element: &ElementKind) -> Parsed {
        match element {
            ElementKind::Literal(Tok::Word, keyword) => p.expect_keyword(keyword),
            ElementKind::Literal(token, _) => p.expect(*token),
            ElementKind::Whitespace(_) => Ok(()),
            ElementKind::Field(field) => self.field(p, field),
            ElementKind::List { fields, has_keys: false } => self.in_order(p, fields),
            ElementKind::List { fields, has_keys: true } => self.by_key(p, fields),
            ElementKind::Group { then, otherwise, .. } => {
                let mut rest = then.iter().skip_while(|element| matches!(element.kind, ElementKind::Whitespace(_)));
                let is_present = match rest.next().map(|first| &first.kind) {
                    Some(ElementKind::Literal(Tok::Word, keyword)) => p.eat_keyword(keyword),
                    Some(ElementKind::Literal(token, _)) => p.eat(*token),
                    Some(first) => {
                        let start = p.range();
                        self.element(p, first)?;
                        p.range() != start
                    }
                    None => false,
                };
                if is_present {
                    rest.try_for_each(|element| self.element(p, &element.kind))
                } else {
                    self.elements(p, otherwise)
                }
            }
        }
    }

    fn field(&mut self, p: &mut Parser<'_>, field: &Field) -> Parsed {
        match field {
            Field::Param { index, hook: Some((parse, _)), .. } => self.values[*index] = Some(parse(p)?),
            Field::Param { index, .. } => self.values[*index] = p.declared_param(&self.specs[*index])?,
            Field::Custom { parse, arguments, .. } => {
                let mut values = argument_values(p.cx, arguments, &self.values);
                parse(p, &mut values)?;
                for (argument, value) in arguments.iter().zip(values) {
                    if let Argument::Param(index) = argument {
                        self.values[*index] = value;
                    }
                }
            }
        }
        Ok(())
    }

    /// The spec that gives a field of a list its name, and tells whether it may be left out.
    fn spec_of(&self, field: &Field) -> &'s ParamSpec {
        &self.specs[field.params().next().unwrap_or_default()]
    }

    fn in_order(&mut self, p: &mut Parser<'_>, fields: &[Field]) -> Parsed {
        let last_required = fields.iter().rposition(|field| !self.spec_of(field).optional).unwrap_or_default();
        let mut wants_comma = false;
        for (position, field) in fields.iter().enumerate() {
            if wants_comma && position <= last_required {
                p.expect(Tok::Comma)?;
            } else if wants_comma && !p.eat(Tok::Comma) {
                break;
            }
            self.field(p, field)?;
            wants_comma = field.params().any(|index| self.values[index].is_some());
        }
        Ok(())
    }

    fn by_key(&mut self, p: &mut Parser<'_>, fields: &[Field]) -> Parsed {
        let required = fields.iter().filter(|field| !self.spec_of(field).optional).count();
        if fields.is_empty() || required == 0 && !p.at(Tok::Word) {
            return Ok(());
        }
        let mut seen: SmallVec<[bool; 32]> = smallvec![false; fields.len()];
        for count in 1.. {
            let key = p.keyword()?;
            p.expect(Tok::Equal)?;
            let Some(position) =
                fields.iter().position(|field| self.spec_of(field).name == key).filter(|at| !seen[*at])
            else {
                return p.fail(format_args!("duplicate or unknown struct parameter name: {key}"));
            };
            seen[position] = true;
            self.field(p, &fields[position])?;
            if required == fields.len() && count < required {
                p.expect(Tok::Comma)?;
            } else if required == fields.len() || !p.eat(Tok::Comma) {
                break;
            }
        }
        match fields.iter().map(|field| self.spec_of(field)).zip(seen).find(|(spec, seen)| !spec.optional && !seen) {
            Some((spec, _)) => p.fail(format_args!("struct is missing required parameter: {}", spec.name)),
            None => Ok(()),
        }
    }
}
