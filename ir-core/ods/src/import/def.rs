//! Type and attribute definitions, and enums.

use ir::spec::{DefSpec, EnumCase, EnumSpec, Origin, TraitSpec};
use tablegen::Record;

use super::{Importer, assembly_format, flag, text, traits};
use crate::cpp::unqualified;
use crate::index;

impl<'r> Importer<'_, 'r> {
    pub(super) fn def(&mut self, record: Record<'r>, name: String) -> Result<DefSpec, String> {
        let entries = record.dag("parameters").into_iter().flat_map(|dag| &dag.args);
        let parameters = entries.map(|entry| self.parameter(record.records(), entry)).collect::<Result<_, _>>()?;
        let trait_records = traits::flattened(record);
        let mut traits = self.traits(&trait_records);
        let base = unqualified(text(record, "cppBaseClassName"));
        if !matches!(base, "" | "Type" | "Attribute") {
            traits.push(TraitSpec { name: base.to_owned(), arguments: Vec::new() });
        }
        Ok(DefSpec {
            name,
            class_name: text(record, "cppClassName").to_owned(),
            lacks_mnemonic: index::mnemonic(record).is_none(),
            parameters,
            format: assembly_format(record),
            has_custom_syntax: flag(record, "hasCustomAssemblyFormat"),
            has_verifier: flag(record, "genVerifyDecl") || trait_records.iter().any(|found| found.is_a("PredTrait")),
            traits,
            origin: self.origin(record),
        })
    }

    /// A case seldom has documentation of its own.
    fn case_origin(&self, case: Record<'_>, info: Record<'_>) -> Option<Origin> {
        let origin = self.origin(case)?;
        Some(if origin.summary.is_empty() {
            Origin { summary: text(info, "summary").into(), ..origin }
        } else {
            origin
        })
    }

    pub(super) fn enumeration(&self, info: Record<'_>) -> EnumSpec {
        let width = info.int("bitwidth").and_then(|width| u32::try_from(width).ok()).unwrap_or(32).clamp(1, 64);
        let cases = info.record_list("enumerants").map(|case| EnumCase {
            keyword: text(case, "str").to_owned(),
            value: case.int("value").unwrap_or_default().cast_unsigned() & (u64::MAX >> (64 - width)),
        });
        EnumSpec {
            name: text(info, "className").to_owned(),
            namespace: text(info, "cppNamespace").to_owned(),
            summary: text(info, "summary").to_owned(),
            width,
            cases: cases.collect(),
            is_bit_enum: info.is_a("BitEnumBase") || info.is_a("BitEnumAttr"),
            separator: text(info, "separator").to_owned(),
            prints_groups: flag(info, "printBitEnumPrimaryGroups"),
            prints_quoted: flag(info, "printBitEnumQuoted"),
            has_own_parser: false,
            origin: self.origin(info),
            case_origins: info.record_list("enumerants").filter_map(|case| self.case_origin(case, info)).collect(),
        }
    }
}
