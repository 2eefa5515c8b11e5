//! Properties written as a dictionary: the `<{...}>` of the generic form, and `prop-dict`.
//!
//! They are stored among the op's attributes. A unit or optional property that is not set is absent.

use ir::spec::{AttrKind, AttrSpec, ParamKind};
use ir::{Attr, Context, Diagnostic, Name, NamedAttr, OpInfo, Rule, TextRange, Traits, Type, find_attr};

use crate::{OpState, Parsed, Parser, Tok};

/// An attribute that holds segment sizes, with its older name and how many sizes it must have.
fn segments(info: &OpInfo) -> impl Iterator<Item = (Name, &'static str, usize)> {
    let operands = (Name::OPERAND_SEGMENT_SIZES, "operand_segment_sizes", info.spec.operands.len());
    let results = (Name::RESULT_SEGMENT_SIZES, "result_segment_sizes", info.spec.results.len());
    let has = |flag| info.traits.contains(flag) && !info.spec.lacks_properties;
    has(Traits::SIZED_OPERANDS).then_some(operands).into_iter().chain(has(Traits::SIZED_RESULTS).then_some(results))
}

impl<'a> Parser<'a> {
    /// Takes in the `<...>` of a registered op in generic form, once its other attributes are known.
    pub fn set_properties(&mut self, op: &mut OpState<'a>, properties: Option<Attr>) -> Parsed {
        self.rename_segment_sizes(op);
        if let Some(properties) = properties {
            self.convert_properties(op, properties, None)?;
        }
        for (name, _, count) in segments(op.info) {
            if op.new.attrs.iter().all(|(written, _)| *written != name) {
                let zeros = self.segment_sizes(std::iter::repeat_n(0, count));
                op.new.attrs.push((name, zeros));
            }
        }
        Ok(())
    }

    /// An optional `{name = value, ...}`, whose inherent attributes must meet their constraints.
    #[inline]
    pub fn checked_attr_dict(&mut self, op: &mut OpState<'a>) -> Parsed {
        if !self.at(Tok::LBrace) {
            return Ok(());
        }
        let place = self.range();
        self.optional_attr_dict(op)?;
        self.check_inherent_attrs(op, place)
    }

    /// MLIR cannot store an attribute of the wrong class in a property, so it checks them while parsing.
    pub(super) fn check_inherent_attrs(&mut self, op: &OpState<'a>, place: TextRange) -> Parsed {
        let (cx, spec) = (self.cx, &op.info.spec);
        let is_sound = |entry: &NamedAttr| self.scratch.formats.sound_attrs.contains(&(op.name(), *entry));
        if spec.lacks_properties || op.new.attrs.iter().all(is_sound) {
            return Ok(());
        }
        let breaks_rule = |attribute: &&AttrSpec| {
            let value = find_attr(cx, &op.new.attrs, &attribute.name).filter(|_| !attribute.is_property);
            value.is_some_and(|value| attribute.constraint.predicate.holds_for_attr(cx, value) == Some(false))
        };
        let Some(AttrSpec { name, constraint, .. }) =
            spec.attributes.iter().filter(breaks_rule).min_by_key(|it| &it.name)
        else {
            self.scratch.formats.sound_attrs.extend(op.new.attrs.iter().map(|entry| (op.name(), *entry)));
            return Ok(());
        };
        let (op, summary) = (&spec.name, &constraint.summary);
        let message = format!("custom op '{op}' '{op}' op attribute '{name}' failed to satisfy constraint: {summary}");
        self.report(Diagnostic::new(Rule::Constraint, self.range_from(place), message))
    }

    /// Where a hand-written parser does not check them, MLIR loses attributes of the wrong class without a word. The
    /// loss of a required one is an error, which its constraint gives.
    pub(crate) fn drop_unstorable_attrs(&mut self, op: &mut OpState<'a>) {
        let (cx, spec) = (self.cx, &op.info.spec);
        op.new.attrs.retain(|(name, value)| {
            let is_lost = |own: &&AttrSpec| !own.is_required() && value.is_exact() && !own.stores(cx, *value);
            let own = spec.attribute_index(name.text(cx)).map(|index| &spec.attributes[index]);
            let Some(lost) = own.filter(|_| !spec.lacks_properties).filter(is_lost) else { return true };
            let message = format!("MLIR ignores this '{}', as it must be {}", lost.name, lost.constraint.summary);
            self.warn(Diagnostic::new(Rule::Constraint, op.name_range, message).with_severity(ir::Severity::Warning));
            false
        });
    }

    /// `spelled` tells, by attribute, which ones the format has another place for.
    pub(super) fn take_prop_dict(&mut self, op: &mut OpState<'a>, properties: Attr, spelled: &[bool]) -> Parsed {
        self.convert_properties(op, properties, Some(spelled))
    }

    /// Gives segment sizes in the attribute dictionary their present name. MLIR ignores those that do not fit.
    pub fn rename_segment_sizes(&mut self, op: &mut OpState<'a>) {
        let cx = self.cx;
        for (name, older, count) in segments(op.info) {
            op.new.attrs.retain_mut(|(key, value)| {
                if *key != name && key.text(cx) != older {
                    return true;
                }
                *key = name;
                i32_array(cx, *value).is_some_and(|sizes| sizes.len() == count)
            });
        }
    }

    fn convert_properties(&mut self, op: &mut OpState<'a>, properties: Attr, spelled: Option<&[bool]>) -> Parsed {
        let (cx, name) = (self.cx, &op.info.spec.name);
        if properties.as_dictionary(cx).is_none() && !properties.is_exact() {
            return self.give_up();
        }
        convert(cx, op, properties, spelled).or_else(|reason| {
            let properties = properties.show(cx);
            self.error_at(op.name_range, format_args!("invalid properties {properties} for op {name}: {reason}"))
        })
    }
}

fn convert(cx: &Context, op: &mut OpState<'_>, properties: Attr, spelled: Option<&[bool]>) -> Result<(), String> {
    let spec = &op.info.spec;
    if spec.lacks_properties || (spec.attributes.is_empty() && segments(op.info).next().is_none()) {
        return Err("this operation does not support properties".to_owned());
    }
    let entries = properties.as_dictionary(cx).ok_or("expected DictionaryAttr to set properties")?;
    for (index, attribute) in spec.attributes.iter().enumerate() {
        if spelled.is_some_and(|spelled| spelled[index] && properties.entry(cx, &attribute.name).is_some()) {
            return Err(format!("unknown key '\"{}\"' when parsing properties dictionary", attribute.name));
        }
    }
    for &(name, value) in entries {
        let text = name.text(cx);
        if let Some(index) = spec.attribute_index(text) {
            if let Some(value) = stored(cx, &spec.attributes[index], value)? {
                op.new.set_attr(name, value);
            }
        } else if let Some((name, _, count)) = segments(op.info).find(|(new, older, _)| *new == name || *older == text)
        {
            let written = i32_array(cx, value).ok_or("expected DenseI32ArrayAttr for key `value`")?.len();
            if written != count {
                return Err(format!("size mismatch in attribute conversion: {written} vs {count}"));
            }
            op.new.set_attr(name, value);
        } else if spelled.is_some() {
            return Err(format!("unknown key '\"{text}\"' when parsing properties dictionary"));
        }
    }
    let lacks = |(attribute, is_spelled): &(&AttrSpec, &bool)| {
        !**is_spelled && attribute.is_required() && properties.entry(cx, &attribute.name).is_none()
    };
    match spec.attributes.iter().zip(spelled.unwrap_or_default()).find(lacks) {
        Some((AttrSpec { name, .. }, _)) => {
            Err(format!("expected key entry for {name} in DictionaryAttr to set Properties."))
        }
        None => Ok(()),
    }
}

fn i32_array(cx: &Context, attr: Attr) -> Option<&[i64]> {
    match attr.kind(cx) {
        ir::AttrKind::DenseArray { element: Type::I32, values } => Some(values),
        _ => None,
    }
}

/// What the op holds for an entry of the dictionary.
fn stored(cx: &Context, spec: &AttrSpec, value: Attr) -> Result<Option<Attr>, String> {
    match &spec.constraint.kind {
        _ if !value.is_exact() => Ok(Some(value)),
        AttrKind::Unit if spec.is_property => match value {
            Attr::UNIT | Attr::TRUE => Ok(Some(Attr::UNIT)),
            Attr::FALSE => Ok(None),
            _ => Err("expected unit attribute or boolean".to_owned()),
        },
        AttrKind::Property(kind) if spec.optional => match value.as_array(cx) {
            Some([]) => Ok(None),
            Some([value]) => native(cx, spec, kind, *value).map(Some),
            Some(_) => Err("expected optional properties to become 0- or 1-element arrays".to_owned()),
            None => Err("expected optional properties to materialize as arrays".to_owned()),
        },
        AttrKind::Property(kind) => native(cx, spec, kind, value).map(Some),
        _ if spec.stores(cx, value) => Ok(Some(value)),
        _ => Err(format!("Invalid attribute `{}` in property conversion: {}", spec.name, value.show(cx))),
    }
}

fn native(cx: &Context, spec: &AttrSpec, kind: &ParamKind, value: Attr) -> Result<Attr, String> {
    let is_wrapped = value.instance(cx).is_some_and(|found| Some(found.def.text()) == spec.attribute_form.as_deref());
    let number = if is_wrapped { value.as_enum(cx) } else { value.as_int(cx) };
    match (kind, number) {
        (ParamKind::Enum(cases), Some(number)) => Ok(cx.integer_attr(number, cx.integer_type(cases.width))),
        (ParamKind::Int { width, .. }, Some(number)) => Ok(cx.integer_attr(number, cx.integer_type(*width))),
        (ParamKind::Enum(cases), None) => {
            let name = format!("{}::{}", cases.namespace, cases.name);
            let wrapped = spec.attribute_form.as_ref().map(|_| format!("{name}Attr or ")).unwrap_or_default();
            Err(format!("expected {wrapped}IntegerAttr storage for {name}"))
        }
        (ParamKind::Int { .. }, None) => Err("expected IntegerAttr for key `value`".to_owned()),
        (ParamKind::String, _) if value.as_bytes(cx).is_none() => {
            Err("expected string property to come from string attribute".to_owned())
        }
        _ => Ok(value),
    }
}
