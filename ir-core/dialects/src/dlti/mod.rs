//! `dlti`: data layouts and descriptions of targets.
//!
//! An entry's key is held as a string attribute or a type attribute.

mod attributes;
mod layout;

use ir::{Attr, Context, def_name};

use crate::Hooks;
use crate::params::list_at;

pub(crate) fn register(hooks: &mut Hooks) {
    attributes::register(&mut hooks.syntax);
    hooks.verify.dialect_attribute("dlti", layout::check_attribute);
    hooks.verify.op_trait("DataLayoutOpInterface", layout::check_layout);
}

pub(crate) fn is_layout_spec(cx: &Context, attr: Attr) -> bool {
    attr.is(cx, def_name!("dlti.dl_spec"))
}

#[derive(Clone, Copy)]
struct Entry {
    whole: Attr,
    key: Attr,
    value: Attr,
}

/// The entries among the parameters of a map or a spec.
fn entries<'a>(cx: &'a Context, params: &[Option<Attr>]) -> impl Iterator<Item = Entry> + Clone + use<'a> {
    let list = list_at(cx, params, 0);
    list.iter().filter_map(|&whole| match *whole.params_of(cx, def_name!("dlti.dl_entry"))? {
        [Some(key), Some(value)] => Some(Entry { whole, key, value }),
        _ => None,
    })
}
