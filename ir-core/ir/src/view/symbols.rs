//! Symbol lookup.

use super::{Op, Read};
use crate::{Attr, Name, OpFlags, OpId, OpName, Traits};

impl<'a> Op<'a> {
    /// Its `sym_name`.
    pub fn symbol_name(self) -> Option<&'a str> {
        self.data.attr(Name::SYM_NAME)?.as_str(self.cx())
    }

    /// The op that a symbol reference, or a string, names from here. MLIR starts at the op itself if that is a table.
    pub fn lookup_symbol(self, reference: Attr) -> Option<Op<'a>> {
        let ir = self.view.ir;
        for op in std::iter::once(self.id).chain(ir.ancestors(self.id)) {
            let data = &ir[op];
            if self.cx().registry.traits(data.name).contains(Traits::SYMBOL_TABLE) {
                let found = self.lookup_from(op, reference);
                self.view.doubt_if(found.is_none() && data.flags.contains(OpFlags::STAND_IN));
                return found;
            }
            if data.flags.contains(OpFlags::OPAQUE) {
                // It may be a table, or something in a table. Either way, a miss proves nothing.
                self.view.doubt_op(op);
                if let found @ Some(_) = self.lookup_from(op, reference) {
                    return found;
                }
            } else if data.is_guessed() {
                self.view.doubt_op(op);
            } else if data.name == OpName::UNREGISTERED && data.regions().len() == 1 {
                // MLIR gives up at an op of an unknown dialect that might be a table.
                self.cx().registry.dialect(self.view.op(op).dialect())?;
            }
        }
        None
    }

    /// The op that a symbol reference, or a string, names in this symbol table.
    pub fn lookup_symbol_inside(self, reference: Attr) -> Option<Op<'a>> {
        self.lookup_from(self.id, reference)
    }

    fn lookup_from(self, table: OpId, reference: Attr) -> Option<Op<'a>> {
        let (ir, cx) = (self.view.ir, self.cx());
        let mut found = table;
        for (depth, &name) in reference.as_symbol_ref(cx).unwrap_or(std::slice::from_ref(&reference)).iter().enumerate()
        {
            if depth > 0 && !self.view.op(found).has(Traits::SYMBOL_TABLE) && !ir[found].is_guessed() {
                return None;
            }
            self.view.record(Read::Symbol(name));
            let candidates = ir.symbols_named(ir.blocks_of(found).next()?, name);
            found = *candidates.iter().find(|&&op| !ir[op].is_guessed()).or(candidates.first())?;
        }
        Some(self.view.op(found))
    }
}
