//! The editor's own settings, which come as `initializationOptions` and in `workspace/didChangeConfiguration`.

use std::path::Path;

use document::ExternalTool;
use lowering::openmp::Side;
use lsp_types::MessageType;
use serde_json::Value;

use super::Server;
use crate::external;

impl Server {
    /// A key that is absent keeps its value. Some editors send the settings under our name, and others send them bare.
    pub(super) fn apply_settings(&mut self, settings: &Value) {
        let settings = settings.get("mlir-analyzer").unwrap_or(settings);
        let before = (self.workspace.flags.side, self.workspace.flags.external_tool.clone());
        for outcome in [self.set_side(settings), self.set_external_tool(settings)] {
            outcome.unwrap_or_else(|fault| {
                self.client.show(MessageType::Warning, &format!("a setting is ignored: {fault}"))
            });
        }
        let flags = &self.workspace.flags;
        if (flags.side, flags.external_tool.clone()) != before {
            self.reload_configuration();
        }
    }

    fn set_side(&mut self, settings: &Value) -> Result<(), String> {
        self.workspace.flags.side = match settings.get("side") {
            None => return Ok(()),
            Some(auto) if auto.is_null() || auto == "auto" => None,
            Some(written) => Some(
                serde_json::from_value::<Side>(written.clone())
                    .map_err(|_| format!("`side` is {written}, not \"auto\", \"host\" or \"device\""))?,
            ),
        };
        Ok(())
    }

    fn set_external_tool(&mut self, settings: &Value) -> Result<(), String> {
        let Some(written) = settings.get("externalTool") else { return Ok(()) };
        self.workspace.flags.external_tool = None;
        if written.is_null() || written == "" {
            return Ok(());
        }
        // A relative path would name a program of whichever checkout is open.
        let program =
            written.as_str().map(Path::new).filter(|it| it.is_absolute() || it.file_name() == Some(it.as_os_str()));
        let program =
            program.ok_or_else(|| format!("`externalTool` is {written}, not an absolute path or a bare name"))?;
        let time_limit = match &settings["externalTimeLimit"] {
            Value::Null => external::DEFAULT_TIME_LIMIT,
            seconds => external::time_limit(seconds.as_f64().unwrap_or(0.0))?,
        };
        self.workspace.flags.external_tool = Some(ExternalTool { program: program.into(), time_limit });
        Ok(())
    }
}
