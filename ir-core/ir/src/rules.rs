//! Every kind of finding. A rule's code names the fault and never changes.

use crate::Severity;

macro_rules! rules {
    ($($rule:ident $code:literal $severity:ident $summary:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rule { $(#[doc = $summary] $rule,)* }

        impl Rule {
            pub const ALL: &[Rule] = &[$(Rule::$rule,)*];

            pub const fn code(self) -> &'static str {
                match self { $(Self::$rule => $code,)* }
            }

            pub const fn default_severity(self) -> Severity {
                match self { $(Self::$rule => Severity::$severity,)* }
            }

            pub const fn summary(self) -> &'static str {
                match self { $(Self::$rule => $summary,)* }
            }
        }
    };
}

rules! {
    Syntax "invalid-syntax" Error "The text does not follow MLIR's grammar or an op's assembly format.",
    Limit "limit-exceeded" Error "The input is past one of the stated limits.",
    Configuration "invalid-configuration" Error "`mlir-analyzer.toml` cannot be used as it is.",
    DialectDefinition "invalid-dialect-definition" Warning "A `.td` record or a configured format cannot be used.",
    UnknownDialect "unknown-dialect" Error "An op, type or attribute belongs to a dialect that is not loaded.",
    UnknownOperation "unknown-operation" Error "A known dialect has no op of this name.",
    UndefinedValue "undefined-value" Error "A value is used but never defined.",
    UndefinedBlock "undefined-block" Error "A successor names no block of its region.",
    UndefinedAlias "undefined-alias" Error "A type, attribute or location alias is used but never defined.",
    Redefinition "redefinition" Error "A value, block, alias or symbol is defined twice.",
    TypeMismatch "type-mismatch" Error "A value is used with another type than it was defined with.",

    InvalidStructure "invalid-structure" Error "Blocks, terminators or regions are not arranged as MLIR requires.",
    Dominance "undominated-use" Error "A value is used where its definition may not have run.",
    Isolation "isolation-violation" Error "A region that is isolated from above uses an outer value.",
    InvalidSymbol "invalid-symbol" Error "A symbol, or a reference to one, is not valid.",
    Constraint "unmet-constraint" Error "An op breaks a constraint or trait of its ODS definition.",
    InvalidOperation "invalid-operation" Error "An op breaks a rule of its own verifier.",

    UnusedValue "unused-value" Hint "An op without effects defines values that nothing uses. Only editors show this.",
    UnusedSymbol "unused-symbol" Hint "Nothing refers to a private symbol. Only editors show this.",
    UnreachableBlock "unreachable-block" Hint "No branch leads from the entry block to a block. Only editors show this.",
    UnmetExpectation "unmet-expectation" Error "An `expected-error` or one of its relatives asks for a diagnostic that does not arise.",
    SkippedDirective "skipped-check-directive" Warning "A comment looks like a directive, but FileCheck skips it.",
    UndefinedVariable "undefined-check-variable" Warning "A FileCheck pattern uses a variable that is not defined before it.",

    UnknownPass "unknown-pass" Error "A pipeline names a pass that is not known.",
    InvalidPipeline "invalid-pipeline" Error "A pipeline is malformed, or gives a pass an option that it does not take.",
    NotPreviewed "not-previewed" Error "A conversion cannot be previewed, as an op or a pass is beyond what we can read.",
    FailedConversion "failed-conversion" Error "A conversion pass fails, or reports an error.",
    UnconvertedOperation "unconverted-operation" Hint "An op is still not lowered when the pipeline ends.",
    RemainingCast "remaining-cast" Hint "A cast between converted and unconverted code remains when the pipeline ends.",

    Untranslatable "untranslatable-operation" Warning "An op has no translation to LLVM IR.",
    OmpClause "omp-unsupported-clause" Warning "Translation does not implement a clause of an OpenMP construct.",
    OmpDeviceClause "omp-unsupported-on-device" Warning "Translation for the device fails on something that the host accepts.",
    OmpHostEval "omp-missing-host-eval" Warning "The host needs a kernel's trip count, but a loop bound does not come from `host_eval`.",
    OmpLocation "omp-missing-location" Warning "A kernel has no file and line to be named after.",
    OmpPrivatizer "omp-unknown-privatizer" Warning "A `private` clause names no privatizer.",
    OmpUnmappedPrivate "omp-unmapped-private" Warning "A kernel's privatizer reads a variable that is not mapped.",
    OmpMap "omp-invalid-map" Warning "A map's bounds, type, members, mapper or capture kind cannot be translated.",
    OmpType "omp-unsupported-type" Warning "An OpenMP operand has a type that the runtime does not take.",
    OmpOperand "omp-unsupported-operand" Warning "An OpenMP op is given a value that translation cannot trace or pass on.",
    OmpPlace "omp-misplaced-operation" Warning "An OpenMP op stands where translation cannot handle it.",
    OmpAttribute "omp-invalid-attribute" Warning "An `omp.*` attribute has a value that stops translation.",
    OmpHostCall "omp-host-function-call" Warning "Device code calls a function that exists only on the host.",
    OmpFilteredCall "omp-filtered-call" Warning "Device code calls a function that `omp-function-filtering` removes.",
    OmpDropped "omp-dropped-on-device" Warning "A construct loses its OpenMP meaning on the device, with no message.",
    OmpHint "omp-discarded-hint" Warning "Translation discards the hint of an atomic op.",
    OmpMapWord "omp-unknown-map-word" Warning "MLIR ignores a word in `map_clauses`.",
    OmpSerialLoop "omp-serial-loop" Warning "An `omp.loop` binds to one thread, so it becomes `omp.simd`.",
}

impl Rule {
    pub fn from_code(code: &str) -> Option<Rule> {
        Rule::ALL.iter().copied().find(|rule| rule.code() == code)
    }
}
