//! Lists such as `[%i, 4]`, held as a dense array with a gap for each value.

use ir::{Checked, DYNAMIC, Type, Values};
use syntax::{Brackets, Parsed, Parser, Printer, Use};

#[derive(Default)]
pub struct IndexList {
    /// [`DYNAMIC`] where a value is written.
    pub entries: Vec<i64>,
    pub values: Vec<Use>,
}

impl IndexList {
    pub fn parse(p: &mut Parser<'_>, brackets: Brackets) -> Parsed<Self> {
        let mut list = Self::default();
        p.list_in(brackets, " in dynamic index list", |p| {
            let value = p.optional_operand()?;
            list.entries.push(if value.is_some() { DYNAMIC } else { p.integer()? });
            list.values.extend(value);
            Ok(())
        })?;
        Ok(list)
    }

    pub fn attr(&self, cx: &ir::Context) -> ir::Attr {
        cx.dense_array_attr(Type::I64, self.entries.iter().copied())
    }

    /// Without the brackets.
    pub fn print(p: &mut Printer<'_>, entries: &[i64], mut values: Values<'_>) -> Checked {
        p.try_list(entries, |p, &entry| {
            if entry == DYNAMIC {
                p.value(values.next()?)
            } else {
                p.write(entry)
            }
            Some(())
        })
    }
}
