//! Values as text, spelled as LLVM spells them.

use crate::{Records, Value, limits};

impl Records {
    /// `value` in TableGen's syntax. As in LLVM, strings are not escaped.
    pub fn print(&self, value: &Value) -> String {
        self.print_within(value, limits::STRING_BYTES)
    }

    /// Cuts the text soon after `limit` bytes.
    pub(crate) fn print_within(&self, value: &Value, limit: usize) -> String {
        let mut printer = Printer { records: self, text: String::new(), limit };
        printer.value(value);
        printer.text
    }

    /// What `!repr` gives: a record is shown with its fields.
    pub(crate) fn represent(&self, value: &Value) -> String {
        let Some(record) = self.resolve(value) else { return self.print(value) };
        let mut printer = Printer { records: self, text: format!("{} {{", record.name()), limit: limits::STRING_BYTES };
        for (index, class) in record.superclasses().enumerate() {
            printer.write(&[if index == 0 { "\t// " } else { " " }, class]);
        }
        for (name, value) in record.fields() {
            printer.write(&["\n  ", name, " = "]);
            printer.value(value);
            printer.write(&[";"]);
        }
        printer.text + "\n}\n"
    }
}

struct Printer<'a> {
    records: &'a Records,
    text: String,
    limit: usize,
}

impl Printer<'_> {
    fn write(&mut self, pieces: &[&str]) {
        for piece in pieces {
            let room = (self.limit + 1).saturating_sub(self.text.len());
            self.text.push_str(&piece[..piece.ceil_char_boundary(room)]);
        }
    }

    fn each<T>(&mut self, items: impl Iterator<Item = T>, print: impl Fn(&mut Self, T)) {
        for (index, item) in items.enumerate() {
            if self.text.len() > self.limit {
                return;
            }
            self.write(&[if index == 0 { "" } else { ", " }]);
            print(self, item);
        }
    }

    fn named(&mut self, value: &Value, name: Option<&str>) {
        self.value(value);
        if let Some(name) = name {
            self.write(&[":$", name]);
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Unset => self.write(&["?"]),
            Value::Bit(bit) => self.write(&[if *bit { "1" } else { "0" }]),
            Value::Int(int) => self.write(&[&int.to_string()]),
            Value::String(text) => self.write(&["\"", text, "\""]),
            Value::Code(text) => self.write(&["[{", text, "}]"]),
            Value::Record(id) => self.write(&[self.records.get(*id).name()]),
            Value::Bits(bits) => {
                self.write(&["{ "]);
                self.each(bits.iter().rev(), |this, bit| this.value(&bit.map_or(Value::Unset, Value::Bit)));
                self.write(&[" }"]);
            }
            Value::List(items) => {
                self.write(&["["]);
                self.each(items.iter(), Self::value);
                self.write(&["]"]);
            }
            Value::Dag(dag) => {
                self.write(&["("]);
                self.named(&dag.operator, dag.name.as_deref());
                self.write(&[if dag.args.is_empty() { "" } else { " " }]);
                self.each(dag.args.iter(), |this, arg| this.named(&arg.value, arg.name.as_deref()));
                self.write(&[")"]);
            }
        }
    }
}
