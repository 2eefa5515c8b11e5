//! The generic form of an op.

use ir::spec::{AttrKind, AttrSpec};
use ir::{Attr, Name, Op, OpInfo, Traits};
use smallvec::SmallVec;

use super::{Printer, RegionStyle};
use crate::show_string;

impl<'a> Printer<'a> {
    /// The op from its name on, in generic form.
    pub fn generic_form(&mut self, op: Op<'a>) {
        let (cx, data) = (self.cx, op.data());
        self.write(show_string(op.name_text().as_bytes()));
        self.text("(");
        self.has_unknown |= data.operands().iter().any(|operand| operand.value.is_none());
        self.values(op.operands());
        self.text(")");
        if !data.successors().is_empty() {
            self.has_unknown |= data.successors().iter().any(|successor| successor.block.is_none());
            self.text("[");
            self.list(op.successors(), Self::successor);
            self.text("]");
        }
        let inherent = op.info().map(|info| self.inherent_attrs(op, info)).unwrap_or_default();
        let has_properties = op.spec().is_some_and(|spec| !spec.lacks_properties);
        if has_properties {
            self.named_attrs(" <", inherent.clone(), ">");
        } else if let Some(properties) = data.extras().and_then(|extras| extras.properties) {
            self.write(format_args!(" <{}>", properties.show(cx)));
        }
        if !data.regions().is_empty() {
            self.text(" (");
            self.list(op.regions(), |out, region| out.region(region, RegionStyle::FULL));
            self.text(")");
        }
        let written = data.attrs().iter().map(|(name, attr)| (name.text(cx), *attr));
        let mut others: Entries<'a> = written.filter(|(name, _)| inherent.iter().all(|(key, _)| key != name)).collect();
        others.extend(inherent.into_iter().filter(|_| !has_properties));
        self.named_attrs(" ", others, "");
        self.text(" : ");
        self.functional_type(op.operands().types(), op.results().types());
    }

    /// With the defaults that MLIR stores when it creates an op.
    fn inherent_attrs(&mut self, op: Op<'a>, info: &'a OpInfo) -> Entries<'a> {
        let mut entries = Entries::new();
        for (index, spec) in info.spec.attributes.iter().enumerate() {
            let value = op.attr(&spec.name).or_else(|| self.default_of(op, index).filter(|_| !spec.optional));
            entries.extend(self.generic_value(spec, value).map(|value| (&*spec.name, value)));
        }
        let sizes = [
            (Traits::SIZED_OPERANDS, Name::OPERAND_SEGMENT_SIZES),
            (Traits::SIZED_RESULTS, Name::RESULT_SEGMENT_SIZES),
        ];
        for (_, name) in sizes.into_iter().filter(|(flag, _)| info.traits.contains(*flag)) {
            entries.extend(op.data().attr(name).map(|value| (name.text(self.cx), value)));
        }
        entries
    }

    /// A native property is always written, even when it is not set.
    fn generic_value(&self, spec: &AttrSpec, value: Option<Attr>) -> Option<Attr> {
        match spec.constraint.kind {
            AttrKind::Unit if spec.is_property => value.or(Some(Attr::FALSE)),
            AttrKind::Property(_) if spec.optional => Some(self.cx.array_attr(value)),
            _ => value,
        }
    }
}

pub(super) type Entries<'a> = SmallVec<[(&'a str, Attr); 8]>;
