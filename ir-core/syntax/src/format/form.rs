//! A format as an editor needs it: what is written, in which order, and under which names.

use ir::OpInfo;
use ir::spec::OpSpec;

use super::{Argument, Count, Element, Group, Item, value_spec};
use crate::{OpSyntax, Syntax};

pub struct FormPart {
    pub kind: FormKind,
    /// The text of a literal, or what ODS calls the variable or the directive.
    pub name: String,
    /// Whether a blank is printed before it.
    pub is_spaced: bool,
}

pub enum FormKind {
    Literal,
    Operand,
    /// Any number of them, with commas between.
    Operands,
    Attr,
    Type,
    Types,
    FunctionalType,
    Region,
    Successor,
    AttrDict,
    /// Hand-written syntax for these variables.
    Custom(Vec<FormPart>),
    /// The second list stands where the first is left out.
    Optional(Vec<FormPart>, Vec<FormPart>),
    /// Each may be written once, in any order.
    Clauses(Vec<Vec<FormPart>>),
}

impl Syntax {
    /// What follows the op's name, if it has a declarative format that we can read.
    pub fn form_of(&self, info: &OpInfo) -> Option<Vec<FormPart>> {
        let OpSyntax::Format(format) = self.of_op(info) else { return None };
        Some(parts(&info.spec, &format.elements))
    }
}

fn parts(spec: &OpSpec, elements: &[Element]) -> Vec<FormPart> {
    let convert = |element: &Element| Some(FormPart { is_spaced: element.is_spaced, ..part(spec, &element.item)? });
    elements.iter().filter_map(convert).collect()
}

fn named(kind: FormKind, name: &str) -> FormPart {
    FormPart { kind, name: name.to_owned(), is_spaced: true }
}

fn part(spec: &OpSpec, item: &Item) -> Option<FormPart> {
    Some(match item {
        Item::Token(_) | Item::Keyword(_) => named(FormKind::Literal, item.literal()?),
        Item::Blank(true) => named(FormKind::Literal, ""),
        Item::Blank(false) | Item::Newline | Item::Flag(_) | Item::PropDict => return None,
        Item::Attr(variable) => {
            let attr = named(FormKind::Attr, &spec.attributes[variable.index].name);
            if variable.may_be_absent { named(FormKind::Optional(vec![attr], Vec::new()), "") } else { attr }
        }
        Item::Operands(group) => values(spec, *group, FormKind::Operand, FormKind::Operands),
        Item::Types(group, _) => values(spec, *group, FormKind::Type, FormKind::Types),
        Item::FunctionalType(..) => named(FormKind::FunctionalType, ""),
        Item::Regions(group) => named(FormKind::Region, spec.regions.get(group.index).map_or("regions", |it| &it.name)),
        Item::Successors(group) => {
            named(FormKind::Successor, spec.successors.get(group.index).map_or("successors", |it| &it.name))
        }
        Item::AttrDict { has_keyword: false } => named(FormKind::AttrDict, ""),
        Item::AttrDict { has_keyword: true } => {
            let dictionary = vec![named(FormKind::Literal, "attributes"), named(FormKind::AttrDict, "")];
            named(FormKind::Optional(dictionary, Vec::new()), "")
        }
        Item::Custom(custom) => {
            let variables = custom.arguments.iter().filter_map(|argument| variable(spec, argument));
            named(FormKind::Custom(variables.collect()), custom.directive.name)
        }
        Item::Optional(group) => named(FormKind::Optional(parts(spec, &group.then), parts(spec, &group.otherwise)), ""),
        Item::Clauses(clauses) => named(FormKind::Clauses(clauses.iter().map(|it| parts(spec, it)).collect()), ""),
    })
}

fn variable(spec: &OpSpec, argument: &Argument) -> Option<FormPart> {
    match *argument {
        Argument::Operands(group) => part(spec, &Item::Operands(group)),
        Argument::Types(group) => part(spec, &Item::Types(group, None)),
        Argument::Attr(index) => Some(named(FormKind::Attr, &spec.attributes[index].name)),
        Argument::Regions(group) => part(spec, &Item::Regions(group)),
        Argument::Successors(group) => part(spec, &Item::Successors(group)),
        Argument::AttrDict | Argument::Text(_) => None,
    }
}

fn values(spec: &OpSpec, group: Group, one: FormKind, many: FormKind) -> FormPart {
    let name = value_spec(spec, group.index).map_or("operands", |value| &value.name);
    named(if group.count == Count::One { one } else { many }, name)
}
