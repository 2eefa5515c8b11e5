//! The request for signature help.

use lsp_types::{
    ActiveParameter, Documentation, ParameterInformation, ParameterInformationLabel, SignatureHelp,
    SignatureHelpParams, SignatureInformation,
};

use super::Server;
use crate::ide;

pub(super) fn signature_help(server: &Server, params: SignatureHelpParams) -> Option<SignatureHelp> {
    let (document, _, offset) = server.place(&params.text_document_position_params)?;
    let ide::Signature { label, parameters, active } = ide::signature_help(document, offset)?;
    // LSP counts these in UTF-16, whatever positions count in.
    let units = |end: usize| label[..end].encode_utf16().count() as u32;
    let convert = |parameter: ide::Parameter| ParameterInformation {
        label: match parameter.bytes {
            bytes if server.client.marks_parameters => {
                ParameterInformationLabel::Tuple((units(bytes.start), units(bytes.end)))
            }
            bytes => ParameterInformationLabel::String(label[bytes].into()),
        },
        documentation: (!parameter.constraint.is_empty()).then_some(Documentation::String(parameter.constraint)),
    };
    // LSP marks the first parameter unless another is named, so the only way to mark none is to list none.
    let parameters = active.map(|_| parameters.into_iter().map(convert).collect());
    let active = active.map(|index| ActiveParameter::Int(index as u32));
    let signature = SignatureInformation { label, parameters, ..Default::default() };
    Some(SignatureHelp { signatures: vec![signature], active_signature: Some(0), active_parameter: active })
}
