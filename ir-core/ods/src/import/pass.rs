//! Pass records.

use ir::spec::{ParamKind, PassOption, PassSpec};
use tablegen::Record;

use super::{Importer, code, text};
use crate::cpp::{self, Cpp, unqualified};
use crate::index::{self, Entity};

impl Importer<'_, '_> {
    pub(super) fn pass(&mut self, record: Record<'_>) -> Option<PassSpec> {
        self.scope = "";
        Some(PassSpec {
            name: code(record, "argument")?.to_owned(),
            anchor: self.anchor(text(record, "baseClass")),
            options: record.record_list("options").map(|option| self.option(option)).collect(),
            origin: self.origin(record),
        })
    }

    /// Reads `OperationPass<func::FuncOp>` and `InterfacePass<FunctionOpInterface>`.
    fn anchor(&self, base_class: &str) -> Option<String> {
        let class = base_class.split_once('<')?.1.strip_suffix('>').filter(|class| !class.is_empty())?;
        match self.index.find(class, "") {
            Some(Entity::Op(op)) => index::op_name(op),
            _ => Some(unqualified(class).to_owned()),
        }
    }

    fn option(&self, record: Record<'_>) -> PassOption {
        let kind = self.parameter_kind(text(record, "type"));
        PassOption {
            name: text(record, "argument").to_owned(),
            kind: if record.is_a("ListOption") { ParamKind::Array(kind.into()) } else { kind },
            default: cpp::parse_expression(text(record, "defaultValue")).as_ref().and_then(literal),
        }
    }
}

fn literal(value: &Cpp) -> Option<String> {
    match value {
        Cpp::Int(value) => Some(value.to_string()),
        Cpp::Float(value) => Some(value.to_string()),
        Cpp::Str(text) => Some(text.clone()),
        Cpp::Name(name) if matches!(&*name.path, "true" | "false") => Some(name.path.clone()),
        Cpp::Unary("-", operand) => Some(format!("-{}", literal(operand)?)),
        _ => None,
    }
}
