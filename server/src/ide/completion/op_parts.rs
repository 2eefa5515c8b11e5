//! Completing what stands behind an op's name: what its form expects, its attributes, and the cases of enums.

use ir::spec::{AttrKind, DefSpec, EnumSpec, ParamKind};
use ir::{DefName, OpName, Type};
use syntax::{FormKind, FormPart, Tok};

use super::{CompletionKind, Request, snippets};
use crate::ide::code::shortened;
use crate::ide::form::Writing;

const BUILTIN_ATTRIBUTES: [&str; 12] = [
    "true",
    "false",
    "unit",
    "dense",
    "dense_resource",
    "sparse",
    "array",
    "affine_map",
    "affine_set",
    "strided",
    "distinct",
    "loc",
];
const LONGEST_TYPE: usize = 200;

impl<'a> Request<'a> {
    /// For a word with no sigil.
    pub(super) fn offer_op_parts(&mut self, writing: &'a Writing<'a>) {
        if self.code.ir[writing.op].name == OpName::DEFINITION && self.code.op_name(writing.op).starts_with('#') {
            self.offer_parameters(writing);
            self.offer_attributes();
            return self.offer_types();
        }
        if self.offer_parameters(writing).or_else(|| self.offer_dictionary_entry(writing)).is_some() {
            return;
        }
        let expected = writing.expected();
        expected.iter().for_each(|part| self.offer_part(writing, part));
        if expected.is_empty() {
            self.offer_keywords_of(writing.form.as_deref().unwrap_or_default());
            self.offer_anything();
        }
    }

    /// Where no form says what comes next.
    pub(super) fn offer_anything(&mut self) {
        match self.before.last().map(|token| token.kind) {
            Some(Tok::Colon | Tok::Arrow | Tok::Less) => {}
            _ if self.before.iter().any(|token| token.kind == Tok::Arrow) => {}
            Some(Tok::Equal) => {
                self.offer_values();
                self.offer_attributes();
            }
            _ => self.offer_values(),
        }
        self.offer_types();
    }

    fn offer_part(&mut self, writing: &'a Writing<'a>, part: &FormPart) {
        match &part.kind {
            FormKind::Literal => self.offer_keyword(&part.name),
            FormKind::Operand | FormKind::Operands => self.offer_values(),
            FormKind::Type | FormKind::Types | FormKind::FunctionalType => self.offer_types(),
            FormKind::Successor => self.offer_blocks(),
            FormKind::Attr => self.offer_value_of(writing, &part.name),
            FormKind::Custom(variables) if variables.is_empty() => self.offer_anything(),
            FormKind::Custom(variables) => {
                for variable in variables {
                    self.offer_cases_of(writing, &variable.name);
                }
                self.offer_anything();
            }
            _ => {}
        }
    }

    fn offer_keyword(&mut self, text: &str) {
        if text.starts_with(char::is_alphabetic) {
            self.offer(text, CompletionKind::Keyword, || None);
        }
    }

    fn offer_keywords_of(&mut self, form: &[FormPart]) {
        for part in form {
            match &part.kind {
                FormKind::Literal => self.offer_keyword(&part.name),
                FormKind::Optional(then, otherwise) => {
                    [then, otherwise].iter().for_each(|it| self.offer_keywords_of(it))
                }
                FormKind::Clauses(clauses) => clauses.iter().for_each(|clause| self.offer_keywords_of(clause)),
                _ => {}
            }
        }
    }

    fn offer_value_of(&mut self, writing: &Writing<'a>, attribute: &str) {
        match attribute_kind(writing, attribute) {
            _ if self.offer_cases_of(writing, attribute).is_some() => {}
            _ if attribute == "sym_name" => {}
            Some(kind) if snippets::names_symbol(kind) => self.offer_symbols(),
            _ if self.before.iter().any(|token| token.kind == Tok::Colon) => self.offer_types(),
            _ => {
                self.offer_attributes();
                self.offer_types();
            }
        }
    }

    /// `None` unless the attribute holds an enum.
    fn offer_cases_of(&mut self, writing: &Writing<'a>, attribute: &str) -> Option<()> {
        match attribute_kind(writing, attribute)? {
            AttrKind::Enum(spec) => self.offer_cases(spec, "", ""),
            AttrKind::Property(ParamKind::Enum(spec)) => self.offer_cases(spec, "", ""),
            AttrKind::Def(name) => {
                let def = self.code.cx.registry.attr_def(DefName::new(name))?;
                let is_open =
                    writing.open_brackets().last().is_some_and(|&at| writing.text.tokens[at].kind == Tok::Less);
                let needs_brackets = !is_open && def.format.as_ref().is_some_and(|format| format.starts_with("`<`"));
                let (before, after) = if needs_brackets { ("<", ">") } else { ("", "") };
                self.offer_cases(enums_of(def).next()?, before, after);
            }
            _ => return None,
        }
        Some(())
    }

    fn offer_cases(&mut self, spec: &EnumSpec, before: &str, after: &str) {
        for case in &spec.cases {
            let text = format!("{before}{}{after}", syntax::show_keyword_or_string(case.keyword.as_bytes()));
            self.offer(&text, CompletionKind::EnumCase, || Some(spec.name.clone()));
        }
    }

    /// Inside the `<...>` of a dialect's type or attribute. `None` elsewhere, or if types may stand there too.
    fn offer_parameters(&mut self, writing: &Writing<'a>) -> Option<()> {
        let (text, registry) = (&writing.text, &self.code.cx.registry);
        let open = writing.open_brackets().pop().filter(|&at| text.tokens[at].kind == Tok::Less)?;
        let head = text.tokens.get(open.checked_sub(1)?).filter(|head| matches!(head.kind, Tok::Hash | Tok::Bang))?;
        let name = &text.text(head.range)[1..];
        let dialect = registry.dialect(name.split('.').next()?)?.spec();
        let defs = if head.kind == Tok::Bang { &dialect.types } else { &dialect.attributes };
        // `#gpu<dim x>` is another way to write `#gpu.dim<x>`.
        let inner = text.tokens.get(open + 1).map(|token| format!("{name}.{}", text.text(token.range)));
        let Some(def) = defs.iter().find(|def| def.name == name || Some(&def.name) == inner.as_ref()) else {
            let mnemonics = defs.iter().filter(|def| !def.lacks_mnemonic && name == dialect.name && inner.is_none());
            mnemonics.for_each(|def| self.offer_keyword(def.mnemonic()));
            return None;
        };
        let format = def.format.as_deref().unwrap_or_default();
        if format.contains("struct(") && text.tokens.last()?.kind != Tok::Equal {
            def.parameters.iter().for_each(|it| self.offer(&it.name, CompletionKind::AttributeName, || None));
            return Some(());
        }
        enums_of(def).for_each(|spec| self.offer_cases(spec, "", ""));
        format.split('`').skip(1).step_by(2).for_each(|literal| self.offer_keyword(literal));
        (enums_of(def).count() == def.parameters.len()).then_some(())
    }

    /// `None` unless the cursor is directly in the op's attribute dictionary.
    fn offer_dictionary_entry(&mut self, writing: &Writing<'a>) -> Option<()> {
        let (tokens, open) = (&writing.text.tokens, writing.open_brackets());
        let kinds: Vec<Tok> = open.iter().map(|&at| tokens[at].kind).collect();
        if !matches!(kinds[..], [Tok::LBrace] | [Tok::Less, Tok::LBrace]) {
            return None;
        }
        match tokens.last()?.kind {
            Tok::LBrace | Tok::Comma => {
                let written = |name: &str| tokens.iter().any(|token| writing.text.text(token.range) == name);
                let attributes = writing.info.map_or(&[][..], |info| &info.spec.attributes);
                for attr in attributes.iter().filter(|attr| !written(&attr.name) && !spells(writing, &attr.name)) {
                    self.offer(&attr.name, CompletionKind::AttributeName, || Some(attr.constraint.summary.clone()));
                }
            }
            Tok::Equal => {
                let name = writing.text.text(tokens[tokens.len() - 2].range);
                match attribute_kind(writing, name) {
                    Some(AttrKind::Def(def)) => self.offer(&format!("#{def}"), CompletionKind::Attribute, || None),
                    Some(kind) if snippets::names_symbol(kind) => self.offer_symbols(),
                    _ => {}
                }
                self.offer_attributes();
                self.offer_types();
            }
            _ => self.offer_types(),
        }
        Some(())
    }

    fn offer_attributes(&mut self) {
        BUILTIN_ATTRIBUTES.into_iter().for_each(|name| self.offer(name, CompletionKind::Attribute, || None));
        self.offer_aliases('#');
    }

    /// Those of the op's operands come first.
    fn offer_types(&mut self) {
        let (cx, ir) = (self.code.cx, self.code.ir);
        let is_inner = self
            .writing
            .is_some_and(|writing| writing.open_brackets().iter().any(|&at| writing.text.tokens[at].kind == Tok::Less));
        let operands = self.writing.filter(|_| !is_inner).map_or(&[][..], |writing| ir[writing.op].operands());
        let types = operands.iter().take(16).filter_map(|operand| Some(ir[operand.value?].ty));
        for text in types.filter(|&ty| ty != Type::UNKNOWN).map(|ty| shortened(ty.show(cx), LONGEST_TYPE)) {
            if text.len() <= LONGEST_TYPE {
                self.offer(&text, CompletionKind::Type, || None);
            }
        }
        self.offer_builtin_types();
        self.offer_aliases('!');
    }
}

fn attribute_kind<'a>(writing: &Writing<'a>, name: &str) -> Option<&'a AttrKind> {
    Some(&writing.info?.spec.attributes.iter().find(|attr| attr.name == name)?.constraint.kind)
}

/// Whether the op's form has a place for the attribute, outside its dictionary.
fn spells(writing: &Writing<'_>, name: &str) -> bool {
    fn is_in(form: &[FormPart], name: &str) -> bool {
        form.iter().any(|part| match &part.kind {
            FormKind::Attr => part.name == name,
            FormKind::Custom(inner) => is_in(inner, name),
            FormKind::Optional(then, otherwise) => is_in(then, name) || is_in(otherwise, name),
            FormKind::Clauses(clauses) => clauses.iter().any(|clause| is_in(clause, name)),
            _ => false,
        })
    }
    writing.form.as_ref().is_some_and(|form| is_in(form, name))
}

fn enums_of(def: &DefSpec) -> impl Iterator<Item = &EnumSpec> {
    def.parameters.iter().filter_map(|parameter| match &parameter.kind {
        ParamKind::Enum(spec) => Some(&**spec),
        _ => None,
    })
}
