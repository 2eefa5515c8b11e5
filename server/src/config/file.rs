//! What `mlir-analyzer.toml` can hold. The comments become the descriptions in its JSON schema.
//!
//! Users keep these files, so a key keeps its meaning in every later release.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ir::{Rule, Severity};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::targets::{Target, Text};

/// The configuration of mlir-analyzer. It holds for the files in its folder and below, up to the next such file.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "mlir-analyzer.toml")]
pub struct ConfigFile {
    /// Accept ops, types and attributes of dialects that are not loaded.
    pub allow_unregistered_dialect: bool,
    /// The files are meant for translation to LLVM IR, so what stops that is an error.
    pub translate: bool,
    /// The pipeline to preview where neither the user nor a RUN line names one.
    #[schemars(with = "Option<String>")]
    pub passes: Option<Spanned<String>>,
    /// Files that `check` leaves out of a folder, as patterns in the syntax of `.gitignore`.
    #[schemars(with = "Vec<String>")]
    pub exclude: Vec<Spanned<String>>,
    /// The endings of the files that `check` takes from a folder. The default is `mlir`, `fir`, `ttir` and `ttgir`.
    pub extensions: Option<Vec<String>>,
    /// The severity of each rule, by its code: `error`, `warning`, `info`, `hint` or `off`.
    pub rules: BTreeMap<RuleCode, Level>,
    /// Other settings for some files. Of several that match, the last holds.
    pub overrides: Vec<Override>,
    /// Conversions of your own, each of which is then a pass of that name.
    #[schemars(with = "BTreeMap<String, Target>")]
    pub targets: BTreeMap<Text, Target>,
    /// Where the project's own dialects come from. By default they are found in the checkout.
    pub dialects: Dialects,
    /// Assembly formats for syntax that a dialect writes in C++. Of several for one thing, the last holds.
    pub formats: Vec<Format>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Override {
    /// The files that it holds for, as patterns in the syntax of `.gitignore`.
    #[schemars(with = "Vec<String>")]
    pub paths: Vec<Spanned<String>>,
    /// Accept ops, types and attributes of dialects that are not loaded.
    pub allow_unregistered_dialect: Option<bool>,
    /// The files are meant for translation to LLVM IR, so what stops that is an error.
    pub translate: Option<bool>,
    /// The pipeline to preview where neither the user nor a RUN line names one.
    #[schemars(with = "Option<String>")]
    pub passes: Option<Spanned<String>>,
    /// The severity of each rule, by its code: `error`, `warning`, `info`, `hint` or `off`.
    #[serde(default)]
    pub rules: BTreeMap<RuleCode, Level>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Dialects {
    /// Root `.td` files, and folders to scan for them, in place of those that would be found. `[]` loads none.
    pub td: Option<Vec<PathBuf>>,
    /// Folders in which included `.td` files are looked for first.
    pub include: Vec<PathBuf>,
    /// A file from `dialects export`. The default is `mlir-analyzer.dialects` at the top of the checkout.
    pub exported: Option<PathBuf>,
    /// Files that define dialects in IRDL.
    #[schemars(with = "Vec<PathBuf>")]
    pub irdl: Vec<Spanned<PathBuf>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Format {
    /// Full names of ops. A name with `*`, which stands for any text, reaches only hand-written syntax. One without also
    /// replaces a declared format.
    #[serde(default)]
    pub ops: Vec<String>,
    /// As `ops`, for types. Their format starts behind the mnemonic.
    #[serde(default)]
    pub types: Vec<String>,
    /// As `types`, for attributes.
    #[serde(default)]
    pub attributes: Vec<String>,
    /// The name of a `custom<>` directive, whose arguments the format calls `$0`, `$1` and so on. With `ops`,
    /// `types` or `attributes`, the format holds only within those.
    pub directive: Option<String>,
    /// In the language of ODS's `assemblyFormat`.
    #[schemars(with = "String")]
    pub format: Spanned<String>,
    /// Operands and results that have one type, so that the format need spell only one of them.
    #[serde(default)]
    pub same_type: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Info,
    Hint,
    Off,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Info => Some(Severity::Info),
            Self::Hint => Some(Severity::Hint),
            Self::Off => None,
        }
    }
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
pub struct RuleCode(pub Rule);

impl TryFrom<String> for RuleCode {
    type Error = String;

    fn try_from(code: String) -> Result<Self, String> {
        let nearest = || Rule::ALL.iter().map(|rule| rule.code()).min_by_key(|known| strsim::levenshtein(known, &code));
        let unknown = || format!("unknown rule `{code}`; the nearest is `{}`", nearest().unwrap_or_default());
        Rule::from_code(&code).map(Self).ok_or_else(unknown)
    }
}

impl JsonSchema for RuleCode {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "RuleCode".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let codes: Vec<&str> = Rule::ALL.iter().map(|rule| rule.code()).collect();
        schemars::json_schema!({ "type": "string", "enum": codes })
    }
}
