//! The form of the op that is being written, with the part at the cursor marked.

use std::ops::Range;

use document::Document;
use ir::spec::{Arity, OpSpec};
use syntax::{FormKind, FormPart};

use super::code::Code;

#[derive(Default)]
pub struct Signature {
    pub label: String,
    pub parameters: Vec<Parameter>,
    pub active: Option<usize>,
}

pub struct Parameter {
    /// In the label.
    pub bytes: Range<usize>,
    /// What ODS requires of it.
    pub constraint: String,
}

pub fn signature_help(document: &Document, offset: u32) -> Option<Signature> {
    let (code, offset) = Code::at(document, offset);
    let window = code.window_around(offset)?;
    // The word at the cursor is what is being written.
    let word = window.tokens.iter().find(|token| token.range.touches(offset) && token.kind.spelling().is_none());
    let writing = code.writing_at(word.map_or(offset, |word| word.range.start))?;
    let spec = &writing.info?.spec;
    let mut signature = Signature { label: spec.name.clone(), ..Signature::default() };
    let Some(form) = &writing.form else {
        signature.add_parts_of(spec, writing.values_written());
        return Some(signature);
    };
    let is_variable = |part: &&FormPart| !matches!(part.kind, FormKind::Literal | FormKind::AttrDict);
    signature.add(spec, form, writing.expected().into_iter().find(is_variable));
    Some(signature)
}

impl Signature {
    fn add(&mut self, spec: &OpSpec, form: &[FormPart], active: Option<&FormPart>) {
        for part in form {
            let name = &part.name;
            let variable = match &part.kind {
                FormKind::Custom(variables) => &variables.first().unwrap_or(part).name,
                _ => name,
            };
            let text = match &part.kind {
                FormKind::Optional(then, otherwise) => {
                    let choices = [then, otherwise].into_iter().filter(|parts| !parts.is_empty());
                    self.add_choices(spec, choices, active);
                    continue;
                }
                FormKind::Clauses(clauses) => {
                    self.add_choices(spec, clauses.iter(), active);
                    continue;
                }
                FormKind::Literal => name.clone(),
                FormKind::Operand => format!("%{name}"),
                FormKind::Operands if is_optional_operand(spec, name) => format!("%{name}"),
                FormKind::Operands => format!("%{name}..."),
                FormKind::Attr => format!("${name}"),
                FormKind::Type | FormKind::Types => format!("type({name})"),
                FormKind::FunctionalType => "(inputs) -> results".into(),
                FormKind::Region => format!("{{{name}}}"),
                FormKind::Successor => format!("^{name}"),
                FormKind::AttrDict => "{attributes}".into(),
                FormKind::Custom(_) if name == "DynamicIndexList" => format!("[{variable}]"),
                FormKind::Custom(_) => variable.clone(),
            };
            let joins_words = self.label.ends_with(char::is_alphanumeric) && text.starts_with(char::is_alphanumeric);
            let is_spaced = part.is_spaced || joins_words || matches!(part.kind, FormKind::AttrDict);
            self.label += if is_spaced && !self.label.ends_with(['[', ' ']) { " " } else { "" };
            if matches!(part.kind, FormKind::Literal) {
                self.label += &text;
                continue;
            }
            self.add_parameter(&text, constraint_of(spec, variable), active.is_some_and(|it| std::ptr::eq(it, part)));
        }
    }

    fn add_choices<'f>(
        &mut self,
        spec: &OpSpec,
        choices: impl Iterator<Item = &'f Vec<FormPart>>,
        active: Option<&FormPart>,
    ) {
        for (index, choice) in choices.enumerate() {
            self.label += if index == 0 { " [" } else { " | " };
            self.add(spec, choice, active);
        }
        self.label += "]";
    }

    /// For an op with no form to show: its operands and attributes.
    fn add_parts_of(&mut self, spec: &OpSpec, operands_written: usize) {
        let first_list = spec.operands.iter().position(|operand| operand.arity.is_variable());
        let active = operands_written.min(first_list.unwrap_or(usize::MAX));
        self.label += "(";
        for (index, operand) in spec.operands.iter().enumerate() {
            self.label += if index == 0 { "" } else { ", " };
            let text = format!("%{}{}", operand.name, if operand.arity.is_variable() { "..." } else { "" });
            self.add_parameter(&text, &operand.constraint.summary, index == active);
        }
        self.label += ")";
        for (index, attr) in spec.attributes.iter().enumerate() {
            self.label += if index == 0 { " {" } else { ", " };
            self.add_parameter(&format!("${}", attr.name), &attr.constraint.summary, false);
        }
        self.label += if spec.attributes.is_empty() { "" } else { "}" };
    }

    fn add_parameter(&mut self, text: &str, constraint: &str, is_active: bool) {
        self.active = self.active.or(is_active.then_some(self.parameters.len()));
        let bytes = self.label.len()..self.label.len() + text.len();
        self.parameters.push(Parameter { bytes, constraint: constraint.to_owned() });
        self.label += text;
    }
}

fn is_optional_operand(spec: &OpSpec, name: &str) -> bool {
    spec.operands.iter().any(|operand| operand.name == name && operand.arity == Arity::Optional)
}

fn constraint_of<'a>(spec: &'a OpSpec, name: &str) -> &'a str {
    let values = spec.operands.iter().chain(&spec.results).map(|it| (&it.name, &it.constraint.summary));
    let attributes = spec.attributes.iter().map(|it| (&it.name, &it.constraint.summary));
    values.chain(attributes).find(|(own, _)| *own == name && !name.is_empty()).map_or("", |(_, summary)| summary)
}
