//! The editor's own settings, which come as `initializationOptions` and in `workspace/didChangeConfiguration`.

use lowering::openmp::Side;
use serde_json::Value;

use super::Server;

impl Server {
    /// A key that is absent keeps its value. Some editors send the settings under our name, and others send them bare.
    pub(super) fn apply_settings(&mut self, settings: &Value) {
        let settings = settings.get("mlir-analyzer").unwrap_or(settings);
        let side = match settings.get("side") {
            None => return,
            Some(auto) if auto.is_null() || auto == "auto" => None,
            Some(written) => match serde_json::from_value::<Side>(written.clone()) {
                Ok(side) => Some(side),
                Err(_) => {
                    return self.refuse_setting(&format!("`side` is {written}, not \"auto\", \"host\" or \"device\""));
                }
            },
        };
        if std::mem::replace(&mut self.workspace.flags.side, side) != side && !self.documents.is_empty() {
            self.reload_configuration();
            if self.client.refreshes_lenses {
                self.client.output.refresh("workspace/codeLens/refresh");
            }
        }
    }

    fn refuse_setting(&self, fault: &str) {
        let message = format!("mlir-analyzer ignores a setting: {fault}");
        let shown = lsp_types::ShowMessageParams { kind: lsp_types::MessageType::Warning, message };
        self.client.output.notify::<lsp_types::ShowMessageNotification>(&shown);
    }
}
