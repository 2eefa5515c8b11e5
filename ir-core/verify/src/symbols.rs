//! Symbols and the tables that hold them. References are checked by the ops that make them.

use ir::{Checked, Name, Op, Read, Report, Rule, Traits};

use crate::checker::Checker;

fn refuse(report: Report<'_>) -> Checked {
    report.rule(Rule::InvalidSymbol).emit()
}

pub(crate) fn table(op: Op<'_>) -> Checked {
    require!(op, op.regions().len() == 1, "Operations with a 'SymbolTable' must have exactly one region");
    require!(op, op.region_at(0)?.blocks().len() == 1, "Operations with a 'SymbolTable' must have exactly one block");
    Some(())
}

pub(crate) fn symbol(checker: &mut Checker<'_, '_>) -> Checked {
    let (op, cx) = (checker.op, checker.op.cx());
    let name = op.attr("sym_name");
    if name.is_none() && op.spec()?.attributes.iter().any(|attr| attr.optional && attr.name == "sym_name") {
        return Some(());
    }
    if name.and_then(|name| name.as_bytes(cx)).is_none() {
        return refuse(op.op_error("requires string attribute 'sym_name'"));
    }
    let mut is_public = true;
    if let Some(visibility) = op.attr("sym_visibility") {
        let shown = visibility.show(cx);
        is_public = match visibility.as_bytes(cx) {
            Some(b"public") => true,
            Some(b"private" | b"nested") => false,
            Some(_) => {
                return refuse(op.op_error(format_args!(
                    r#"visibility expected to be one of ["public", "private", "nested"], but got {shown}"#
                )));
            }
            None => {
                return refuse(op.op_error(format_args!(
                    "requires visibility attribute 'sym_visibility' to be a string attribute, but got {shown}"
                )));
            }
        };
    }
    if is_public && checker.plan.hooks.is_declaration.is_some_and(|is_declaration| is_declaration(op)) {
        return refuse(op.op_error("symbol declaration cannot have public visibility"));
    }
    if !op.results().is_empty() {
        return refuse(op.op_error("symbols must not have results"));
    }
    if op.parent().is_some_and(|parent| !parent.might_have(Traits::SYMBOL_TABLE)) {
        return refuse(op.op_error("symbol's parent must have the SymbolTable trait"));
    }
    Some(())
}

impl Checker<'_, '_> {
    /// As in MLIR, any op with a `sym_name` counts, be it a symbol or not.
    #[inline]
    pub(crate) fn check_symbol_is_unique(&mut self) -> Checked {
        let (op, ir) = (self.op, self.op.view.ir);
        let Some(name) = op.data().attr(Name::SYM_NAME) else { return Some(()) };
        let text = name.as_bytes(op.cx())?;
        if !op.parent()?.has(Traits::SYMBOL_TABLE) {
            return Some(());
        }
        op.view.record(Read::Symbol(name));
        let first = *ir.symbols_named(op.data().parent()?, name).iter().find(|&&other| !ir[other].is_guessed())?;
        if first == op.id {
            return Some(());
        }
        op.report(Rule::Redefinition, format_args!("redefinition of symbol named '{}'", String::from_utf8_lossy(text)))
            .note(ir.name_range(first), "see existing symbol definition here")
            .emit()
    }
}
