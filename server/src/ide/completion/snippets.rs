//! What must follow an op's name, as a snippet in the syntax that editors share.

use std::fmt::Write;

use ir::spec::{AttrKind, Class, OpSpec};
use syntax::{FormKind, FormPart};

struct Snippet<'a> {
    spec: &'a OpSpec,
    text: String,
    stops: usize,
}

/// Optional parts are left out.
pub(super) fn snippet(name: &str, spec: &OpSpec, form: &[FormPart]) -> String {
    let mut snippet = Snippet { spec, text: escaped(name), stops: 0 };
    snippet.add(form);
    snippet.text.trim_end().to_owned()
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}")
}

impl Snippet<'_> {
    fn add(&mut self, form: &[FormPart]) {
        for part in form {
            match &part.kind {
                FormKind::Optional(_, otherwise) => self.add(otherwise),
                FormKind::Clauses(_) | FormKind::AttrDict => {}
                _ => {
                    let follows_name = self.stops == 0 && !self.text.ends_with(['(', '[', '<']) && part.name.len() > 1;
                    self.text += if (part.is_spaced || follows_name) && !self.text.ends_with(' ') { " " } else { "" };
                    self.add_one(part);
                }
            }
        }
    }

    fn add_one(&mut self, part: &FormPart) {
        match &part.kind {
            FormKind::Operand | FormKind::Operands => self.stop(&format!("%{}", part.name)),
            FormKind::Attr => self.attribute(&part.name),
            FormKind::Type | FormKind::Types => self.stop("type"),
            FormKind::FunctionalType => {
                self.around("(", "inputs", ") -> ");
                self.stop("result");
            }
            FormKind::Region => self.around("{\n\t", "", "\n}"),
            FormKind::Successor => self.stop(&format!("^{}", part.name)),
            FormKind::Custom(variables) => match variables.first() {
                Some(first) if part.name == "DynamicIndexList" => self.around("[", &first.name, "]"),
                Some(first) => {
                    self.add_one(first);
                    let region = variables[1..].iter().find(|variable| matches!(variable.kind, FormKind::Region));
                    self.add(region.map_or(&[], std::slice::from_ref));
                }
                None => self.stop(&part.name),
            },
            _ => self.text += &escaped(&part.name),
        }
    }

    fn attribute(&mut self, name: &str) {
        let attr = self.spec.attributes.iter().find(|attr| attr.name == name);
        let is_plain = |keyword: &str| keyword.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match attr.map(|attr| &attr.constraint.kind) {
            Some(AttrKind::Enum(spec)) if spec.cases.iter().all(|case| is_plain(&case.keyword)) => {
                self.stops += 1;
                let cases: Vec<&str> = spec.cases.iter().map(|case| &*case.keyword).collect();
                let _ = write!(self.text, "${{{}|{}|}}", self.stops, cases.join(","));
            }
            Some(AttrKind::DenseArray(_)) => self.around("[", name, "]"),
            Some(kind) if names_symbol(kind) => self.stop(&format!("@{name}")),
            _ if name == "sym_name" => self.stop("@name"),
            _ => self.stop(name),
        }
    }

    fn around(&mut self, before: &str, placeholder: &str, after: &str) {
        self.text += before;
        self.stop(placeholder);
        self.text += after;
    }

    fn stop(&mut self, placeholder: &str) {
        self.stops += 1;
        let _ = match placeholder {
            "" => write!(self.text, "${}", self.stops),
            _ => write!(self.text, "${{{}:{}}}", self.stops, escaped(placeholder)),
        };
    }
}

pub(super) fn names_symbol(kind: &AttrKind) -> bool {
    matches!(kind, AttrKind::SymbolName)
        || matches!(kind, AttrKind::Class(Class::Builtin(name)) if name.ends_with("SymbolRefAttr"))
}
