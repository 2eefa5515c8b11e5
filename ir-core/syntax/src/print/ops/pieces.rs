//! The pieces that the forms of ops are made of.

use std::fmt::{self, Display, Write};

use ir::{Attr, AttrKind, Block, Checked, Id, NamedAttr, Op, Type, Value};

use super::Printer;
use super::generic::Entries;
use crate::print::budget;
use crate::{TypeSuffix, show_keyword_or_string, write_dense_array_items};

/// Longer attributes seldom repeat, and keeping them would double the memory.
const LONGEST_REMEMBERED: usize = 256;

impl<'a> Printer<'a> {
    #[inline]
    pub fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    pub fn write(&mut self, item: impl Display) {
        if self.has_room() {
            // A string takes whatever is written to it.
            let _ = write!(self.out, "{item}");
        }
    }

    fn has_room(&self) -> bool {
        let has_room = self.out.len() <= self.room;
        if !has_room {
            budget::refuse();
        }
        has_room
    }

    /// A line break, and the indentation of the op being printed.
    pub fn newline(&mut self) {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n(' ', self.indent));
    }

    /// Runs `print` with new lines indented one level more.
    pub fn indented<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> T {
        self.indent += 2;
        let result = print(self);
        self.indent -= 2;
        result
    }

    /// Items with commas between them.
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        self.try_list(items, |out, item| {
            print(out, item);
            Some(())
        });
    }

    pub fn try_list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> Checked,
    ) -> Checked {
        items.into_iter().enumerate().try_for_each(|(index, item)| {
            self.text(if index == 0 { "" } else { ", " });
            print(self, item)
        })
    }

    pub fn value(&mut self, value: Value<'_>) {
        if self.value_as_written(value).is_none() {
            self.has_unknown |= !self.numbering.write_use(&mut self.out, value.id);
        }
    }

    pub fn values<'v>(&mut self, values: impl IntoIterator<Item = Value<'v>>) {
        self.list(values, Self::value);
    }

    /// Names a block's arguments as these operands are named, for a region that hides the names around it. It changes
    /// nothing if the names cannot serve.
    pub fn shadow_arguments(&mut self, block: Block<'_>, operands: ir::Values<'_>) -> Checked {
        let mut seen = rustc_hash::FxHashSet::default();
        let can_serve =
            block.argument_types().eq(operands.types()) && { operands }.all(|operand| seen.insert(operand.id));
        (can_serve && self.excerpt.is_none()).then(|| {
            let (pairs, numbering) = (operands.zip(block.arguments()), std::sync::Arc::make_mut(&mut self.numbering));
            pairs.for_each(|(operand, argument)| numbering.copy_label(operand.id.index(), argument.id.index()));
        })
    }

    /// `%name: type`.
    pub fn argument(&mut self, value: Value<'_>) {
        self.value(value);
        self.text(": ");
        self.ty(value.ty());
    }

    /// `%a, %b : type, type`.
    pub fn typed_values<'v>(&mut self, values: impl IntoIterator<Item = Value<'v>> + Clone) {
        self.values(values.clone());
        self.text(" : ");
        self.types(values.into_iter().map(Value::ty));
    }

    pub fn successor(&mut self, block: Block<'_>) {
        if self.label_as_written(block).is_some() {
            return;
        }
        match self.numbering.block(block.id) {
            Some(number) => self.write(format_args!("^bb{number}")),
            None => self.has_unknown = true,
        }
    }

    /// `^name`, or `^name(%a, %b : type, type)`.
    pub fn successor_with_operands(&mut self, block: Block<'_>, operands: ir::Values<'_>) {
        self.successor(block);
        if !operands.is_empty() {
            self.text("(");
            self.typed_values(operands);
            self.text(")");
        }
    }

    pub fn ty(&mut self, ty: Type) {
        let cx = self.cx;
        self.has_unknown |= ty == Type::UNKNOWN;
        if self.has_room() {
            self.out.push_str(self.types.entry(ty).or_insert_with(|| ty.show(cx).to_string().into()));
        }
    }

    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.list(types, Self::ty);
    }

    /// `(inputs) -> results`.
    pub fn functional_type(&mut self, inputs: impl IntoIterator<Item = Type>, results: impl IntoIterator<Item = Type>) {
        self.text("(");
        self.types(inputs);
        self.text(")");
        self.arrow_types(results);
    }

    /// ` -> type` or ` -> (type, type)`.
    pub fn arrow_types(&mut self, types: impl IntoIterator<Item = Type>) {
        let types: crate::Types = types.into_iter().collect();
        let is_bare = matches!(types[..], [only] if only.as_function(self.cx).is_none());
        self.text(if is_bare { " -> " } else { " -> (" });
        self.types(types);
        self.text(if is_bare { "" } else { ")" });
    }

    /// As `arrow_types`, but nothing if there are none.
    pub fn optional_arrow_types(&mut self, types: impl IntoIterator<Item = Type>) {
        let mut types = types.into_iter().peekable();
        if types.peek().is_some() {
            self.arrow_types(types);
        }
    }

    pub fn attr(&mut self, attr: Attr) {
        if let Some(text) = self.attrs.get(&attr) {
            return self.out.push_str(text);
        }
        let start = self.out.len();
        self.write(attr.show(self.cx));
        if self.out.len() - start <= LONGEST_REMEMBERED {
            self.attrs.insert(attr, self.out[start..].into());
        }
    }

    pub fn attr_without_type(&mut self, attr: Attr) {
        let (cx, syntax) = (self.cx, self.syntax);
        self.write(fmt::from_fn(|out| syntax.write_attr_with(cx, attr, TypeSuffix::Never, out)));
    }

    /// A string attribute as `@name`.
    pub fn symbol_name(&mut self, name: Attr) {
        self.write(format_args!("@{}", show_keyword_or_string(name.as_bytes(self.cx).unwrap_or_default())));
    }

    /// An `array<element: 1, 2>` as `[1, 2]`.
    pub fn bracketed_dense_array(&mut self, attr: Attr) -> Checked {
        let cx = self.cx;
        let AttrKind::DenseArray { element, values } = attr.kind(cx) else { return None };
        self.write(format_args!("[{}]", fmt::from_fn(|out| write_dense_array_items(cx, *element, values, out))));
        Some(())
    }

    /// ` {name = value, ...}` with the op's attributes other than `elided`, if there are any.
    pub fn attr_dict(&mut self, op: Op<'a>, elided: &[&str]) {
        let cx = self.cx;
        self.entries(" ", op.attrs().filter(|(name, _)| !elided.contains(&name.text(cx))), "");
    }

    /// As `attr_dict`, behind the keyword `attributes`.
    pub fn attr_dict_with_keyword(&mut self, op: Op<'a>, elided: &[&str]) {
        let cx = self.cx;
        self.entries(" attributes ", op.attrs().filter(|(name, _)| !elided.contains(&name.text(cx))), "");
    }

    /// `{name = value, ...}` between `before` and `after`, or nothing at all if there are no entries.
    pub fn entries(&mut self, before: &str, entries: impl IntoIterator<Item = NamedAttr>, after: &str) {
        let cx = self.cx;
        self.named_attrs(before, entries.into_iter().map(|(name, attr)| (name.text(cx), attr)).collect(), after);
    }

    pub(super) fn named_attrs(&mut self, before: &str, mut entries: Entries<'_>, after: &str) {
        if entries.is_empty() {
            return;
        }
        entries.sort_unstable();
        self.text(before);
        self.text("{");
        self.list(entries, |out, (name, attr)| {
            out.write(show_keyword_or_string(name.as_bytes()));
            if attr != Attr::UNIT {
                out.text(" = ");
                out.attr(attr);
            }
        });
        self.text("}");
        self.text(after);
    }
}
