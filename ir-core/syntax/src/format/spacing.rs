//! Where a format prints blanks. As in MLIR, that is decided once, as if every optional part were present.

use super::{Element, Item};

struct State {
    wants_space: bool,
    is_after_punctuation: bool,
}

pub(super) fn lay_out(elements: &mut [Element]) {
    State { wants_space: true, is_after_punctuation: false }.visit(elements);
}

impl State {
    fn visit(&mut self, elements: &mut [Element]) {
        for Element { item, is_spaced } in elements {
            if let Some(text) = item.literal() {
                let hugging = if self.is_after_punctuation { ">)}]," } else { "<>(){}[]," };
                *is_spaced = self.wants_space && !(text.len() == 1 && hugging.contains(text));
                self.wants_space = !matches!(text, "<" | "(" | "{" | "[");
                self.is_after_punctuation = matches!(item, Item::Token(_));
                continue;
            }
            match item {
                Item::Newline | Item::Flag(_) => {}
                Item::Blank(is_space) => {
                    (*is_spaced, self.wants_space, self.is_after_punctuation) = (*is_space, false, !*is_space);
                }
                Item::Optional(group) => {
                    self.visit(&mut group.then);
                    self.visit(&mut group.otherwise);
                }
                Item::Clauses(clauses) => clauses.iter_mut().for_each(|clause| self.visit(clause)),
                Item::AttrDict { .. } | Item::PropDict => self.is_after_punctuation = false,
                _ => {
                    *is_spaced = self.wants_space || !self.is_after_punctuation;
                    (self.wants_space, self.is_after_punctuation) = (true, false);
                }
            }
        }
    }
}
