//! All that an analysis holds, as text that does not depend on ids, so that two can be compared.

use std::fmt::Write;

use document::{Analysis, Document, Section};
use ir::{OpId, ValueId};

use crate::common::{settings, toolkit};

#[track_caller]
pub fn assert_equals_fresh(document: &Document, story: &dyn Fn() -> String) {
    let text = document.text().to_string();
    let fresh = Analysis::new(toolkit(), document.analysis().settings().clone(), &text);
    let (live, fresh) = (describe(document.analysis()), describe(&fresh));
    if let Some((live, fresh)) = live.lines().chain([""]).zip(fresh.lines().chain([""])).find(|(a, b)| a != b) {
        panic!("{}\nleaves the text\n{text}\n live: {live}\nfresh: {fresh}", story());
    }
}

pub fn open(text: &str) -> Document {
    Document::new(toolkit(), settings(), text)
}

pub fn describe(analysis: &Analysis) -> String {
    let mut out = String::new();
    for section in analysis.sections() {
        let ir = section.ir();
        writeln!(out, "section {}..{}", section.start, section.end()).unwrap();
        assert_eq!(ir.op_count(), ir.walk(ir.root()).count(), "ops have leaked");
        ir.walk(ir.root()).for_each(|op| describe_op(section, op, &mut out).unwrap());
    }
    analysis.diagnostics().iter().for_each(|diagnostic| writeln!(out, "{diagnostic:?}").unwrap());
    out
}

fn describe_op(section: &Section, op: OpId, out: &mut String) -> std::fmt::Result {
    let (cx, ir) = (&**section.cx(), section.ir());
    let (data, range) = (&ir[op], ir.span(op).map(|span| span.range));
    let place = |value: Option<ValueId>| value.map(|value| (ir.value_range(cx, value), ir[value].index));
    write!(
        out,
        "{} {:?} {range:?} {:?} in {:?}",
        data.name,
        data.flags,
        data.indent,
        ir.parent_op(op).map(|op| ir.name_range(op))
    )?;
    for operand in data.operands() {
        write!(out, " uses {:?} at {:?}", place(operand.value), ir.spelled_range(cx, op, operand.spelled))?;
    }
    for value in ir.values_of(op) {
        let mut users: Vec<_> = ir[value].users().iter().map(|&user| ir.name_range(user).start).collect();
        users.sort_unstable();
        write!(
            out,
            " defines {:?}: {} for {users:?} over {:?}",
            place(Some(value)),
            ir[value].ty.show(cx),
            place(ir[value].redefines)
        )?;
    }
    for (name, value) in data.attrs() {
        write!(out, " {}={}", name.text(cx), value.show(cx))?;
    }
    for successor in data.successors() {
        write!(out, " to {:?} at {}", successor.block.map(|block| ir.label_range(cx, block)), successor.offset)?;
    }
    for &region in data.regions() {
        let blocks: Vec<_> = ir[region].blocks().iter().map(|&block| (ir[block].start, ir[block].body)).collect();
        write!(out, " region {:?} {blocks:?}", ir[region].braces)?;
    }
    writeln!(out)
}
