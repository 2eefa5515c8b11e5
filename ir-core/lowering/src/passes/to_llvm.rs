//! `convert-to-llvm`: one conversion with the patterns of every dialect that offers some.

use ir::{OpId, OpName, Rule};
use rustc_hash::FxHashSet;

use super::*;
use crate::llvm::{LazyRules, LlvmPatterns, LlvmTypes, Rules, dialect_target};

pub(super) const PASS: Builtin = Builtin { name: "convert-to-llvm", run, handles: |op| ALL.patterns.handles(op) };

type Adder = fn(&mut LlvmPatterns);

const PATTERNS: &[(&str, Adder)] = &[
    ("arith", arith_to_llvm::add_patterns),
    ("arith", arith_to_llvm::add_rounding_divisions),
    ("cf", cf_to_llvm::add_patterns),
    ("complex", complex_to_llvm::add_patterns),
    ("func", func_to_llvm::add_patterns),
    ("index", index_to_llvm::add_patterns),
    ("math", math_to_llvm::add_patterns),
    ("memref", memref_to_llvm::add_patterns),
    ("omp", openmp_to_llvm::add_patterns),
    ("ub", ub_to_llvm::add_patterns),
];

/// Dialects that offer patterns which we do not have. To leave their ops as they are would be a guess.
const BEYOND_US: &[&str] = &["amx", "gpu", "mpi", "nvvm", "ptr", "vector", "x86vector", "xevm"];

static ALL: LazyRules = LazyRules::new(|| rules(|_| true));

fn rules(is_wanted: impl Fn(&str) -> bool) -> Rules {
    let adders: Vec<Adder> = PATTERNS.iter().filter(|(dialect, _)| is_wanted(dialect)).map(|(_, add)| *add).collect();
    let target = if is_wanted("omp") { openmp_to_llvm::with_legality(dialect_target()) } else { dialect_target() };
    Rules::new(target, &adders)
}

fn run(module: &mut Module<'_>, root: OpId, options: &Options) -> Result<(), Stop> {
    let filter: Vec<&str> = options.list("filter-dialects").collect();
    for &dialect in &filter {
        if module.cx.registry.dialect(dialect).is_none() {
            module.error(root, format!("dialect not loaded: {dialect}"));
            return Err(Stop::Failed);
        } else if !PATTERNS.iter().any(|(known, _)| *known == dialect) && !BEYOND_US.contains(&dialect) {
            module.error(root, format!("dialect does not implement ConvertToLLVMPatternInterface: {dialect}"));
            return Err(Stop::Failed);
        }
    }
    let is_wanted = |dialect: &str| filter.is_empty() || filter.contains(&dialect);
    let mut seen = FxHashSet::<OpName>::default();
    let is_beyond_us = |name: OpName| BEYOND_US.contains(&name.dialect()) && is_wanted(name.dialect());
    let ir = &module.ir;
    if let Some(op) = ir.walk(root).find(|&op| seen.insert(ir[op].name) && is_beyond_us(ir[op].name)) {
        let message = format!("cannot preview what convert-to-llvm does to '{}'", ir[op].name);
        let refusal = ir::Diagnostic::new(Rule::NotPreviewed, ir.name_range(op), message);
        module.diagnostics.push(refusal.with_severity(ir::Severity::Info));
        return Err(Stop::NotPreviewed);
    }
    let types = match options.flag("dynamic") {
        Some(true) => LlvmTypes::with_layout_of(module.cx, ir, root, options),
        _ => LlvmTypes::new(module.cx, options),
    };
    if filter.is_empty() {
        ALL.apply(module, root, &types.keeping_openmp_types())
    } else {
        rules(is_wanted).apply(module, root, &types.keeping_openmp_types())
    }
}
