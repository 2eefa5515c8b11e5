//! The syntax of `dlti`'s attributes, and what makes one valid by itself.

use std::fmt;

use ir::{Attr, Context, DefName, def_name};
use rustc_hash::FxHashSet;
use syntax::{Brackets, Hooks, Parsed, Parser, Syntax, Tok};

use super::{Entry, entries};
use crate::def_syntax::{print_params, write_list};
use crate::form_parts::attr_as;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.parse_attr("dlti.dl_entry", |p, _| parse_entry(p));
    hooks.print_attr("dlti.dl_entry", print_params);
    hooks.parse_attr("dlti.map", |p, _| parse_list(p, def_name!("dlti.map"), Keys::Any));
    hooks.parse_attr("dlti.dl_spec", |p, _| parse_list(p, def_name!("dlti.dl_spec"), Keys::Any));
    hooks.parse_attr("dlti.target_device_spec", |p, _| {
        parse_list(p, def_name!("dlti.target_device_spec"), Keys::Strings)
    });
    hooks.parse_attr("dlti.target_system_spec", |p, _| {
        parse_list(p, def_name!("dlti.target_system_spec"), Keys::Strings)
    });
    for def in ["dlti.map", "dlti.dl_spec", "dlti.target_device_spec", "dlti.target_system_spec"] {
        hooks.print_attr(def, print_list);
    }
    hooks.verify_attr("dlti.map", |cx, params| check_keys(cx, params, Keys::Any));
    hooks.verify_attr("dlti.dl_spec", |cx, params| check_keys(cx, params, Keys::Any));
    hooks.verify_attr("dlti.target_device_spec", |cx, params| check_keys(cx, params, Keys::Strings));
    hooks.verify_attr("dlti.target_system_spec", check_system);
}

/// A list that only strings may key may not be empty either.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    Strings,
    Any,
}

fn optional_key(p: &mut Parser<'_>, keys: Keys) -> Parsed<Option<Attr>> {
    if keys == Keys::Any && p.at_type() {
        return p.ty().map(|ty| Some(p.cx.type_attr(ty)));
    }
    Ok(p.optional_string().map(|text| p.cx.string_attr(text)))
}

fn entry_with_key(p: &mut Parser<'_>, key: Attr, separator: Tok) -> Parsed<Attr> {
    p.expect(separator)?;
    p.attr().map(|value| p.cx.dialect_attr(def_name!("dlti.dl_entry"), &[Some(key), Some(value)]))
}

/// `<key, value>`.
fn parse_entry(p: &mut Parser<'_>) -> Parsed<Attr> {
    p.expect(Tok::Less)?;
    let Some(key) = optional_key(p, Keys::Any)? else { return p.fail("expected a type or a quoted string") };
    let entry = entry_with_key(p, key, Tok::Comma)?;
    p.expect(Tok::Greater).map(|()| entry)
}

/// `<key = value, #dlti.dl_entry<key, value>>`.
fn parse_list(p: &mut Parser<'_>, def: DefName, keys: Keys) -> Parsed<Attr> {
    let open = p.range();
    let list = p.collect(Brackets::Angle, |p| {
        if let Some(key) = optional_key(p, keys)? {
            return entry_with_key(p, key, Tok::Equal);
        }
        let cx = p.cx;
        attr_as(p, None, |entry| entry.params_of(cx, def_name!("dlti.dl_entry"))).map(|(entry, _)| entry)
    })?;
    if list.is_empty() && keys == Keys::Strings {
        return p.fail_at(open, "no DLTI entries provided");
    }
    Ok(p.cx.dialect_attr(def, &[Some(p.cx.array_attr(list))]))
}

fn print_list(_: &Syntax, cx: &Context, params: &[Option<Attr>], out: &mut fmt::Formatter<'_>) -> fmt::Result {
    out.write_str("<")?;
    write_list(entries(cx, params).map(|entry| format!("{} = {}", entry.key.show(cx), entry.value.show(cx))), out)?;
    out.write_str(">")
}

fn check_keys(cx: &Context, params: &[Option<Attr>], keys: Keys) -> Result<(), String> {
    let mut seen = FxHashSet::default();
    entries(cx, params).try_for_each(|Entry { key, .. }| match key.as_bytes(cx) {
        None if keys == Keys::Strings => Err("type as DLTI key is not allowed".into()),
        Some([]) => Err("empty string as DLTI key is not allowed".into()),
        _ if key.is_exact() && !seen.insert(key) => Err(format!("repeated DLTI key: {}", key.show(cx))),
        _ => Ok(()),
    })
}

fn check_system(cx: &Context, params: &[Option<Attr>]) -> Result<(), String> {
    let mut seen = FxHashSet::default();
    entries(cx, params).try_for_each(|Entry { key, value, .. }| {
        if key.as_bytes(cx).is_none() {
            Err("non-string key of DLTI system spec".into())
        } else if value.is_exact() && !is_device_spec(cx, value) {
            Err(format!("value associated with key {} is not a DLTI device spec", key.show(cx)))
        } else if !seen.insert(key) {
            Err(format!("repeated device ID in dlti.target_system_spec: {}", key.show(cx)))
        } else {
            Ok(())
        }
    })
}

fn is_device_spec(cx: &Context, attr: Attr) -> bool {
    let def = attr.instance(cx).and_then(|instance| cx.registry.attr_def(instance.def));
    def.is_some_and(|def| def.has_trait("TargetDeviceSpecInterface"))
}
