//! Diagnostics as an editor shows them.

use ir::{Diagnostic, Rule, Severity};
use lsp_types::{
    Code, DiagnosticRelatedInformation, DiagnosticSeverity, DocumentDiagnosticParams, DocumentDiagnosticReport,
    Location, Message, Range, RelatedFullDocumentDiagnosticReport, Uri,
};
use ropey::Rope;

use super::client::Client;
use crate::position::Positions;

pub fn to_lsp(client: Client, uri: &Uri, text: &Rope, diagnostic: Diagnostic) -> lsp_types::Diagnostic {
    convert(client, uri, &client.positions(text), &diagnostic)
}

pub fn all_to_lsp(client: Client, uri: &Uri, text: &Rope, all: &[Diagnostic]) -> Vec<lsp_types::Diagnostic> {
    let positions = client.positions(text);
    all.iter().map(|diagnostic| convert(client, uri, &positions, diagnostic)).collect()
}

fn convert(client: Client, uri: &Uri, positions: &Positions<'_>, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
    let (mut message, mut related) = (diagnostic.message.clone(), Vec::new());
    for note in &diagnostic.notes {
        if client.shows_related_information {
            let range = positions.range(note.range.unwrap_or(diagnostic.range));
            let location = Location { uri: uri.clone(), range };
            related.push(DiagnosticRelatedInformation { location, message: note.message.clone() });
        } else {
            message = message + "\nnote: " + &note.message;
        }
    }
    let is_unused = matches!(diagnostic.rule, Rule::UnusedValue | Rule::UnusedSymbol | Rule::UnreachableBlock);
    let severity = match diagnostic.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Info => DiagnosticSeverity::Information,
        Severity::Hint => DiagnosticSeverity::Hint,
    };
    lsp_types::Diagnostic {
        range: positions.range(diagnostic.range),
        severity: Some(severity),
        code: Some(Code::String(diagnostic.rule.code().into())),
        tags: is_unused.then(|| vec![lsp_types::DiagnosticTag::Unnecessary]),
        related_information: (!related.is_empty()).then_some(related),
        ..from_us(message)
    }
}

pub(super) fn pull(server: &super::Server, params: DocumentDiagnosticParams) -> DocumentDiagnosticReport {
    let mut report = RelatedFullDocumentDiagnosticReport::default();
    let open = server.documents.get(&params.text_document.uri);
    report.full_document_diagnostic_report.items = open.map(|open| open.pulled()).unwrap_or_default();
    DocumentDiagnosticReport::RelatedFullDocumentDiagnosticReport(report)
}

/// Stands in for the diagnostics of a text whose analysis panicked, which must not look clean.
pub fn internal_error(failure: &str) -> lsp_types::Diagnostic {
    lsp_types::Diagnostic { severity: Some(DiagnosticSeverity::Warning), ..from_us(failure.into()) }
}

fn from_us(message: String) -> lsp_types::Diagnostic {
    lsp_types::Diagnostic {
        range: Range::default(),
        severity: None,
        code: None,
        code_description: None,
        source: Some("mlir-analyzer".into()),
        message: Message::String(message),
        tags: None,
        related_information: None,
        data: None,
    }
}
