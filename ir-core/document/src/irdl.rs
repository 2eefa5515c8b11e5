//! Reading dialects from the text of an IRDL file.

use std::sync::Arc;

use dialects::Toolkit;
use dialects::dynamic::IrdlDialect;
use ir::View;

use crate::{Analysis, Section, Settings};

/// Its errors are not reported here, but when the file itself is checked.
pub fn read_irdl(toolkit: &Arc<Toolkit>, text: &str) -> Vec<IrdlDialect> {
    let analysis = Analysis::new(toolkit.clone(), Settings { keep_payloads: true, ..Settings::default() }, text);
    let defined = |section: &Section| {
        let view = View::new(section.cx(), section.ir());
        dialects::dynamic::load(view.op(section.ir().root()))
    };
    analysis.sections().iter().flat_map(defined).collect()
}
