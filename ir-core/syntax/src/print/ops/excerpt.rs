//! Printing one op so that it fits back into its file, with the file's own names.

use ir::{Attr, Context, Ir, Name, Op, OpId, Owner, Value, ValueId, View};
use rustc_hash::FxHashMap;

use super::Printer;
use crate::Syntax;

/// What stands for an op inside the one that is printed. Without a text, that op is printed too.
pub type InnerText<'a> = &'a dyn Fn(OpId) -> Option<String>;

#[derive(Clone, Copy, Default)]
pub struct Excerpt<'a> {
    pub generic: bool,
    pub indent: usize,
    /// The dialect whose prefix the op may leave out where it stands.
    pub default_dialect: Option<&'a str>,
    /// Aliases to write in place of their values, where those are not part of another type or attribute.
    pub aliases: &'a [(Name, Attr)],
    /// Unset to sum the op up: regions are then `{...}`, and large or unknown parts are no error.
    pub inner_text: Option<InnerText<'a>>,
}

/// The names that are made up for what the text leaves implicit.
#[derive(Default)]
pub(super) struct FreshNames {
    values: FxHashMap<ValueId, usize>,
    next: usize,
}

/// The op from its name on, without its location. Unset if that would not be the same op.
pub fn print_excerpt(cx: &Context, syntax: &Syntax, ir: &Ir, op: OpId, excerpt: Excerpt<'_>) -> Option<String> {
    let view = View::new(cx, ir);
    let mut printer = Printer::new(cx, syntax, excerpt.generic, Default::default(), None);
    (printer.indent, printer.default_dialect) = (excerpt.indent, excerpt.default_dialect);
    printer.excerpt = Some((excerpt, FreshNames::default()));
    for &(name, value) in excerpt.aliases {
        match value.as_type(cx).filter(|_| name.text(cx).starts_with('!')) {
            Some(ty) => printer.types.insert(ty, name.text(cx).into()),
            None => printer.attrs.insert(value, name.text(cx).into()),
        };
    }
    let op = view.op(op);
    let mut print = || {
        if excerpt.generic {
            printer.generic_form(op);
            Some(())
        } else {
            printer.custom_form(op)
        }
    };
    match excerpt.inner_text {
        _ if ir[op.id].is_guessed() => return None,
        Some(_) => crate::exactly(crate::most_printed(0), print).ok()?.filter(|()| !printer.has_unknown)?,
        None => print()?,
    }
    Some(printer.out)
}

impl<'a> Printer<'a> {
    pub(super) fn elides_regions(&self) -> bool {
        self.excerpt.as_ref().is_some_and(|(excerpt, _)| excerpt.inner_text.is_none())
    }

    pub(super) fn inner_text(&self, op: Op<'_>) -> Option<String> {
        self.excerpt.as_ref()?.0.inner_text?(op.id)
    }

    /// `None` unless this is an excerpt.
    pub(super) fn value_as_written(&mut self, value: Value<'_>) -> Option<()> {
        let (ir, cx, fresh) = (value.view.ir, self.cx, &mut self.excerpt.as_mut()?.1);
        let data = &ir[value.id];
        if !data.spelled.is_written() {
            let number = *fresh.values.entry(value.id).or_insert_with(|| unused_number(cx, &mut fresh.next));
            self.write(format_args!("%v{number}"));
            return Some(());
        }
        let next = match data.owner {
            Owner::Result(op) => ir[op].results().get(data.index as usize + 1),
            _ => None,
        };
        self.text(data.spelled.name.text(cx));
        if data.spelled.number > 0 || next.is_some_and(|&next| ir[next].spelled.number > 0) {
            self.write(format_args!("#{}", data.spelled.number));
        }
        Some(())
    }

    /// `None` unless this is an excerpt.
    pub(super) fn label_as_written(&mut self, block: ir::Block<'_>) -> Option<()> {
        self.excerpt.as_ref()?;
        let (cx, ir) = (self.cx, block.view.ir);
        match ir[block.id].label {
            Name::EMPTY => {
                let region = block.region()?;
                let mut label = format!("^bb{}", region.blocks().position(|it| it == block)?);
                while region.blocks().any(|other| ir[other.id].label.text(cx) == label) {
                    label.push('_');
                }
                self.text(&label);
            }
            label => self.text(label.text(cx)),
        }
        Some(())
    }
}

fn unused_number(cx: &Context, next: &mut usize) -> usize {
    loop {
        *next += 1;
        if cx.existing_name(&format!("%v{}", *next - 1)).is_none() {
            return *next - 1;
        }
    }
}
