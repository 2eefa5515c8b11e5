//! Op records.

use ir::spec::{Arity, Constraint, OpSpec, RegionSpec, SuccessorSpec, TraitSpec, ValueSpec};
use tablegen::Record;

use super::{Importer, assembly_format, clause, dag_entries, flag, inference, text, traits, undecorated};
use crate::cpp::{self, Cpp};
use crate::index;
use crate::translate::{OpScope, Translator};

impl<'r> Importer<'_, 'r> {
    pub(super) fn op(&mut self, record: Record<'r>, name: String) -> Result<OpSpec, String> {
        let mut spec = OpSpec {
            name,
            format: assembly_format(record).filter(|format| !format.is_empty()),
            has_custom_syntax: flag(record, "hasCustomAssemblyFormat"),
            has_verifier: flag(record, "hasVerifier"),
            has_region_verifier: flag(record, "hasRegionVerifier"),
            has_folder: flag(record, "hasFolder"),
            lacks_properties: index::dialect(record).and_then(|found| found.bit("usePropertiesForAttributes"))
                == Some(false),
            clauses: record.record_list("clauseList").map(clause::clause_use).collect(),
            origin: self.origin(record),
            ..OpSpec::default()
        };
        let decorators = self.add_parts(record, &mut spec)?;

        let trait_records = traits::flattened(record);
        let (structural, mut others): (Vec<_>, Vec<_>) =
            trait_records.iter().partition(|found| found.is_a("StructuralOpTrait"));
        others.extend(decorators);
        spec.traits = self.traits(&structural);
        spec.structural_traits = spec.traits.len();
        spec.traits.extend(self.traits(&others));
        spec.default_dialect = default_dialect(record, &trait_records);
        let own_methods = OpSpec::CHECKED_METHODS.into_iter().filter(|method| declares(record, &trait_records, method));
        spec.own_methods = own_methods.map(str::to_owned).collect();

        let scope = OpScope { spec: &spec, class_body: text(record, "extraClassDeclaration") };
        let mut translator = Translator::new(self.index, self.scope, Some(scope), &mut self.gaps);
        let predicates = (trait_records.iter().filter(|found| found.is_a("PredTrait")))
            .map(|found| Constraint {
                summary: text(*found, "summary").to_owned(),
                predicate: translator.predicate(*found),
            })
            .collect();
        let relations = trait_records.iter().filter_map(|found| inference::relation(*found, &mut translator)).collect();
        (spec.predicates, spec.type_relations) = (predicates, relations);

        // As in MLIR, nothing is derived for a file that does not include the interface.
        if let Some(interface) = record.records().find(inference::INTERFACE) {
            spec.result_rules = inference::result_rules(&spec, trait_records.contains(&interface));
        }
        if !spec.result_rules.is_empty() && !spec.has_trait(inference::INTERFACE) {
            spec.traits.push(TraitSpec { name: inference::INTERFACE.to_owned(), arguments: Vec::new() });
        }
        Ok(spec)
    }

    /// Fills in operands, attributes, results, regions and successors, and gives their decorators.
    fn add_parts(&mut self, record: Record<'r>, spec: &mut OpSpec) -> Result<Vec<Record<'r>>, String> {
        let (arguments, results) = (dag_entries(record, "arguments")?, dag_entries(record, "results")?);
        for &(name, entry) in &arguments {
            let constraint = undecorated(entry);
            if constraint.is_a("TypeConstraint") {
                spec.operands.push(self.value(name, constraint));
            } else if !constraint.is_a("Attr") && !constraint.is_a("Property") {
                return Err(format!("its argument '{name}' is not a type, an attribute or a property"));
            } else if name.is_empty() {
                return Err("one of its attributes has no name".to_owned());
            } else {
                spec.attributes.push(self.attribute(name, constraint));
            }
        }
        for &(name, entry) in &results {
            if !undecorated(entry).is_a("TypeConstraint") {
                return Err(format!("its result '{name}' is not a type"));
            }
            spec.results.push(self.value(name, undecorated(entry)));
        }
        for (name, region) in dag_entries(record, "regions")? {
            let (variadic, constraint) = (region.is_a("VariadicRegion"), self.constraint(region));
            spec.regions.push(RegionSpec { name: name.to_owned(), variadic, constraint });
        }
        for (name, successor) in dag_entries(record, "successors")? {
            spec.successors
                .push(SuccessorSpec { name: name.to_owned(), variadic: successor.is_a("VariadicSuccessor") });
        }
        Ok(arguments.iter().chain(&results).flat_map(|(_, entry)| entry.record_list("decorators")).collect())
    }

    fn value(&mut self, name: &str, constraint: Record<'r>) -> ValueSpec {
        let arity = if constraint.is_a("VariadicOfVariadic") {
            Arity::VariadicOfVariadic(text(constraint, "segmentAttrName").to_owned())
        } else if constraint.is_a("Variadic") {
            Arity::Variadic
        } else if constraint.is_a("Optional") {
            Arity::Optional
        } else {
            Arity::Single
        };
        ValueSpec { name: name.to_owned(), arity, constraint: self.type_constraint(constraint) }
    }
}

/// Whether the op's own C++ names the method, or it asks for an interface's method to be declared.
fn declares(op: Record<'_>, traits: &[Record<'_>], method: &str) -> bool {
    let words = |field| text(op, field).split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words("extraClassDeclaration").chain(words("extraClassDefinition")).any(|word| word == method)
        || traits.iter().any(|found| found.string_list("alwaysOverriddenMethods").any(|name| name == method))
}

fn default_dialect(op: Record<'_>, traits: &[Record<'_>]) -> Option<String> {
    const METHOD: &str = "getDefaultDialect";
    let own = ["extraClassDeclaration", "extraClassDefinition"].map(|field| text(op, field));
    let inherited = traits.iter().map(|found| text(*found, "extraConcreteClassDeclaration"));
    let mut bodies = own.into_iter().chain(inherited);
    match bodies.find_map(|body| cpp::inline_method(body, METHOD)) {
        Some(Cpp::Str(name)) => Some(name).filter(|name| !name.is_empty()),
        // What we cannot read is nearly always the op's own dialect, and assuming so rejects nothing.
        found => {
            let is_declared = found.is_some() || declares(op, traits, METHOD);
            index::dialect_name(op).filter(|_| is_declared).map(str::to_owned)
        }
    }
}
