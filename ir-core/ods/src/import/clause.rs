//! OpenMP clauses and their operand structures.

use ir::spec::{ClauseField, ClauseSpec, ClauseUse, Expr};
use tablegen::{Record, Records};

use super::constraint::innermost;
use super::{Importer, code, dag_entries, text, undecorated};

const CLASS: &str = "OpenMP_Clause";

impl<'r> Importer<'_, 'r> {
    pub(super) fn clauses(&mut self, records: &'r Records) -> Vec<ClauseSpec> {
        let mut clauses: Vec<_> = records.derived_from(CLASS).filter(|record| !record.is_anonymous()).collect();
        clauses.sort_by_key(|record| record.name());
        let specs = clauses.into_iter().map(|record| {
            let arguments = dag_entries(record, "arguments").unwrap_or_default();
            let fields = arguments.into_iter().map(|(name, entry)| self.field(name, undecorated(entry))).collect();
            ClauseSpec { name: clause_name(record), fields, origin: self.origin(record) }
        });
        specs.collect()
    }

    fn field(&mut self, name: &str, mut argument: Record<'r>) -> ClauseField {
        let mut rank = 0;
        for _ in 0..64 {
            let is_array = argument.is_a("TypedArrayAttrBase");
            let inner = if is_array { argument.record("elementAttr") } else { argument.record("baseAttr") };
            let Some(inner) = inner.filter(|_| is_array || argument.is_a("OptionalAttr")) else { break };
            rank += u32::from(is_array);
            argument = inner;
        }
        let (levels, element_type) = if argument.is_a("TypeConstraint") {
            (u32::from(argument.is_a("Variadic")), "::mlir::Value")
        } else if argument.is_a("DenseArrayAttrBase") {
            (1, text(argument, "returnType").trim_start_matches("::llvm::ArrayRef<").trim_end_matches('>'))
        } else if argument.is_a("IntElementsAttrBase") {
            (1, "::llvm::APInt")
        } else if argument.is_a("FloatElementsAttr") || argument.is_a("RankedFloatElementsAttr") {
            (1, "::llvm::APFloat")
        } else {
            (0, code(argument, "storageType").filter(|_| rank == 0).unwrap_or("::mlir::Attribute"))
        };
        let base = innermost(argument, "baseAttr");
        let shape = base.is_a("ElementsAttrBase").then(|| declared_shape(&self.constraint(base).predicate));
        let shape = shape.flatten().unwrap_or_default();
        ClauseField { name: name.to_owned(), element_type: element_type.to_owned(), rank: rank + levels, shape }
    }
}

/// ODS keeps a ranked attribute's dimensions nowhere but in its predicate.
fn declared_shape(predicate: &Expr) -> Option<Vec<i64>> {
    match predicate {
        Expr::List(items) => {
            items.iter().map(|item| if let Expr::Int(size) = item { Some(*size) } else { None }).collect()
        }
        _ => predicate.children().find_map(declared_shape),
    }
}

fn clause_name(record: Record<'_>) -> String {
    let class = record.superclasses().skip_while(|class| *class != CLASS).nth(1).unwrap_or(record.name());
    let name = class.strip_prefix("OpenMP_").unwrap_or(class);
    let name = name.strip_suffix("Skip").unwrap_or(name);
    name.strip_suffix("Clause").unwrap_or(name).to_owned()
}

pub(super) fn clause_use(record: Record<'_>) -> ClauseUse {
    let formats = ["reqAssemblyFormat", "optAssemblyFormat"].map(|field| text(record, field));
    let first_literals = formats.iter().flat_map(|format| format.split('|')).filter_map(|part| part.split('`').nth(1));
    let keywords = first_literals.filter(|literal| literal.starts_with(char::is_alphabetic)).map(str::to_owned);
    ClauseUse { name: clause_name(record), keywords: keywords.collect() }
}
