//! Giving each document its project, and following changes to `mlir-analyzer.toml`.

use std::path::PathBuf;

use document::Project;
use ir::{Diagnostic, Rule, TextRange};
use lsp_types::{MessageType, Uri};
use ropey::Rope;
use serde_json::{Value, json};

use super::uri::{path_of, uri_of};
use super::{LogLevel, Server, diagnostics};
use crate::config::{ConfigError, FILE_NAME};
use crate::library::{COMPILE_COMMANDS, EXPORT_NAME};

impl Server {
    pub(super) fn watch_configuration(&self) {
        if self.client.watches_files {
            let names = [FILE_NAME, "*.td", "*.irdl", "*.irdl.mlir", COMPILE_COMMANDS, EXPORT_NAME];
            let options = json!({ "watchers": names.map(|name| json!({ "globPattern": format!("**/{name}") })) });
            let watch = json!({ "id": "configuration", "method": "workspace/didChangeWatchedFiles", "registerOptions": options });
            self.client.output.request("client/registerCapability", &json!({ "registrations": [watch] }));
        }
    }

    /// A fault in the configuration is shown at its line, and the document is analyzed without it.
    pub(super) fn project_for(&mut self, uri: &Uri) -> Project {
        let path = path_of(uri);
        let project =
            self.workspace.request_for(path.as_deref()).and_then(|request| match self.has_dialects(&request) {
                true => self.workspace.project_for(path.as_deref()),
                false => self.workspace.interim_project_for(path.as_deref()),
            });
        let mut project = project.unwrap_or_else(|error| {
            if !self.configuration_errors.contains(&error) {
                self.log(LogLevel::Error, || error.to_string());
                self.publish_configuration_error(&error, true);
                self.configuration_errors.push(error);
            }
            self.workspace.unconfigured_project()
        });
        // A typo must not pass CI, but someone who only opens a file in a foreign dialect has done nothing wrong.
        project.severities.entry(ir::Rule::UnknownDialect).or_insert(Some(ir::Severity::Warning));
        project
    }

    /// Each of the three keys replaces those after it, which older clients send.
    pub(super) fn take_workspace_folders(&mut self, initialize: &Value) {
        let root = initialize["rootUri"].as_str().map(|uri| path_of(&uri.into()));
        let root = root.unwrap_or_else(|| initialize["rootPath"].as_str().map(PathBuf::from));
        let folders = paths_of(&initialize["workspaceFolders"]);
        self.workspace.folders = if folders.is_empty() { root.into_iter().collect() } else { folders };
    }

    pub(super) fn follow_workspace_folders(&mut self, params: &Value) {
        let removed = paths_of(&params["event"]["removed"]);
        self.workspace.folders.retain(|folder| !removed.contains(folder));
        self.workspace.folders.extend(paths_of(&params["event"]["added"]));
        self.symbol_index.get_mut().forget_listing();
        self.reload_configuration();
    }

    pub(super) fn follow_changed_files(&mut self, params: &Value) {
        let uris = params["changes"].as_array().into_iter().flatten().filter_map(|change| change["uri"].as_str());
        let defines_dialects = |uri: &&str| [".td", COMPILE_COMMANDS, EXPORT_NAME].iter().any(|it| uri.ends_with(it));
        let (definitions, others): (Vec<_>, Vec<_>) = uris.partition(defines_dialects);
        if definitions.is_empty() || !others.is_empty() {
            self.reload_configuration();
        }
        if !definitions.is_empty() {
            self.reload_dialects();
        }
    }

    pub(super) fn reload_configuration(&mut self) {
        self.workspace.reload();
        self.refresh_projects();
    }

    pub(super) fn refresh_projects(&mut self) {
        for error in std::mem::take(&mut self.configuration_errors) {
            self.publish_configuration_error(&error, false);
        }
        for uri in self.documents.keys().cloned().collect::<Vec<_>>() {
            let project = self.project_for(&uri);
            self.documents.entry(uri).and_modify(|document| document.set_project(project));
        }
        self.workspace.keep_libraries(&self.requests());
        self.publish_definition_faults();
        if !self.documents.is_empty() {
            self.client.refresh_views();
        }
    }

    fn publish_configuration_error(&self, error: &ConfigError, holds: bool) {
        let Some((path, text, range)) = &error.place else {
            if holds {
                self.client.show(MessageType::Error, &error.message);
            }
            return;
        };
        let uri = uri_of(path);
        let found =
            Diagnostic::new(Rule::Configuration, TextRange::at(range.start as u32, range.len()), &error.message);
        let diagnostics = holds.then(|| diagnostics::to_lsp(self.client, &uri, &Rope::from_str(text), found));
        self.client.publish(uri, diagnostics.into_iter().collect());
    }
}

fn paths_of(folders: &Value) -> Vec<PathBuf> {
    folders.as_array().into_iter().flatten().filter_map(|folder| path_of(&folder["uri"].as_str()?.into())).collect()
}
