//! The errors that MLIR's parser gives about names. We find them after parsing, one op at a time.

use ir::{
    Diagnostic, Name, Note, Op, OpFlags, OpName, Operand, Owner, Read, Rule, TextRange, ValueId, View, WrittenLocation,
};

const PRIOR_USE: &str = "prior use here";

/// Undefined values are not an op's business, but that of [`super::Names::undefined_values`].
/// Returns whether each operand is what its text says, without which the op cannot be verified.
#[inline]
pub fn check_names(op: Op<'_>) -> bool {
    let (view, ir, data) = (op.view, op.view.ir, op.data());
    if data.flags.contains(OpFlags::BROKEN) {
        return true;
    }
    let is_wrong = |operand: &Operand| {
        let value = operand.value.map(|value| &ir[value]);
        value.is_some_and(|it| operand.written_type.differs_from(it.ty) || operand.spelled.number != it.spelled.number)
    };
    let has_wrong_use = data.operands().iter().any(is_wrong);
    if has_wrong_use {
        let first = data.operands().iter().filter(|it| is_wrong(it)).min_by_key(|operand| operand.spelled.offset);
        first.and_then(|operand| check_use(op, operand));
    }
    data.results().iter().for_each(|&value| check_definition(view, value));
    if let Some(WrittenLocation::Alias(alias)) = data.location {
        check_location(op, alias);
    }
    if data.extras().is_some() || (data.name == OpName::DEFINITION && ir.redefines_aliases()) {
        check_rare_parts(op);
    }
    !has_wrong_use
}

fn check_rare_parts(op: Op<'_>) {
    let (view, ir, cx) = (op.view, op.view.ir, op.cx());
    for block in ir.blocks_of(op.id) {
        ir[block].arguments().iter().for_each(|&value| check_definition(view, value));
        for &(_, location) in &ir[block].argument_locations {
            if let WrittenLocation::Alias(alias) = location {
                check_location(op, alias);
            }
        }
    }
    let undefined = op.data().successors().iter().find(|successor| successor.block.is_none());
    if let Some(successor) = undefined.filter(|_| !op.data().is_guessed()) {
        let name = successor.name.text(cx);
        let range = TextRange::at(ir.start_of(op.id) + successor.offset, name.len());
        view.push(Diagnostic::new(Rule::UndefinedBlock, range, format!("reference to an undefined block '{name}'")));
    }
    if let Some((alias, _)) = op.data().alias()
        && let Some(first) = ir.alias_definition(alias).filter(|&first| first != op.id)
    {
        let (sigil, name) = alias.text(cx).split_at(1);
        let kind = if sigil == "!" { "type" } else { "attribute" };
        let error =
            Diagnostic::new(Rule::Redefinition, op.range(), format!("redefinition of {kind} alias id '{name}'"));
        view.push(error.with_note_of(ir::NoteKind::Ours, ir.name_range(first), "previously defined here"));
    }
}

#[cold]
fn check_use(op: Op<'_>, operand: &Operand) -> Option<()> {
    let (ir, cx, value) = (op.view.ir, op.cx(), operand.value?);
    let holder = ir.value_holder(value)?;
    op.view.record_links(holder);
    if ir[value].redefines.is_some() {
        // The use may mean the first definition, and the second has its error.
        return None;
    }
    let (here, there) = (ir.spelled_range(cx, op.id, operand.spelled)?, ir.value_range(cx, value)?);
    let (name, written, actual) =
        (operand.spelled.name.text(cx), operand.written_type.quoted(cx), ir[value].ty.quoted(cx));
    let error = if operand.spelled.number != ir[value].spelled.number {
        if ir[holder].is_guessed() {
            return None;
        }
        // MLIR asks whether the name has a value with the number 0.
        let has_first = ir[value].spelled.number == 0;
        let message = if has_first { "reference to invalid result number" } else { "use of undeclared SSA value name" };
        Diagnostic::new(Rule::UndefinedValue, here, message).with_note_of(ir::NoteKind::Ours, there, "defined here")
    } else if is_forward_use(op, value) {
        let message = format!("definition of SSA value '{name}#{}' has type {actual}", operand.spelled.number);
        Diagnostic::new(Rule::TypeMismatch, there, message)
            .with_note(here, format!("previously used here with type {written}"))
    } else {
        let message = format!("use of value '{name}' expects different type than prior uses: {written} vs {actual}");
        Diagnostic::new(Rule::TypeMismatch, here, message).with_note(there, PRIOR_USE)
    };
    op.view.push(error);
    None
}

/// Uses that all differ from their definition in the same way show one mistake, most likely in the definition. The
/// first keeps its error, and the others become its notes.
pub fn merge_repeated_mismatches(errors: &mut Vec<Diagnostic>) {
    let mut first_of_kind = rustc_hash::FxHashMap::default();
    errors.sort();
    for error in std::mem::take(errors) {
        let definition = error.notes.first().filter(|note| note.message == PRIOR_USE).map(|note| note.range);
        let first = definition.map(|at| *first_of_kind.entry((at, error.message.clone())).or_insert(errors.len()));
        match first.and_then(|first| errors.get_mut(first)) {
            Some(first) => {
                first.notes.push(Note {
                    range: Some(error.range),
                    message: "also used with that type here".to_owned(),
                    kind: ir::NoteKind::Ours,
                });
            }
            None => errors.push(error),
        }
    }
}

fn is_forward_use(op: Op<'_>, value: ValueId) -> bool {
    let ir = op.view.ir;
    let end = |op| ir.span(op).map_or(0, |span| span.range.end);
    match ir[value].owner {
        Owner::Result(owner) => end(owner) >= end(op.id),
        _ => ir.value_range(op.cx(), value).is_some_and(|range| range.start >= end(op.id)),
    }
}

#[inline]
fn check_definition(view: &View<'_>, value: ValueId) {
    if let Some(earlier) = view.ir[value].redefines {
        report_redefinition(view, value, earlier);
    }
}

#[cold]
fn report_redefinition(view: &View<'_>, value: ValueId, earlier: ValueId) {
    let (ir, cx, spelled) = (view.ir, view.cx, view.ir[value].spelled);
    let name = spelled.name.text(cx);
    let (message, note) = match ir[value].owner {
        Owner::Argument(block) if spelled.offset < ir[block].start => {
            (format!("region entry argument '{name}' is already in use"), "previously referenced here")
        }
        _ => (format!("redefinition of SSA value '{name}'"), "previously defined here"),
    };
    let range = ir.value_range(cx, value).unwrap_or_default();
    view.push(Diagnostic::new(Rule::Redefinition, range, message).with_note(ir.value_range(cx, earlier), note));
}

fn check_location(op: Op<'_>, alias: Name) {
    let cx = op.cx();
    op.view.record(Read::Alias(alias));
    let message = match op.view.ir.alias_value(alias) {
        None => format!("operation location alias was never defined: {}", alias.text(cx)),
        Some(value) if value.is_exact() && value.as_location(cx).is_none() && value.instance(cx).is_none() => {
            format!("expected location, but found '{}'", value.show(cx))
        }
        Some(_) => return,
    };
    // An op's own location is the last thing in its text, before a `)`.
    let end = op
        .view
        .ir
        .span(op.id)
        .map(|span| span.range.end - 1)
        .filter(|_| op.data().location == Some(WrittenLocation::Alias(alias)));
    let range = end.map_or(op.range(), |end| TextRange::new(end - alias.text(cx).len() as u32, end));
    op.view.push(Diagnostic::new(Rule::UndefinedAlias, range, message));
}
