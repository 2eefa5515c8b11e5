//! From a name in IR to its record in a `.td` file.

use std::path::Path;
use std::sync::PoisonError;

use document::Document;
use ir::spec::Origin;
use lsp_types::{Location, Uri};
use ropey::Rope;

use super::Server;
use super::uri::{path_of, uri_of};
use crate::ide::{self, Record};
use crate::library::{read_text, word_at};

impl Server {
    /// Its file is absolute.
    pub(super) fn origin_of(&self, uri: &Uri, record: &Record) -> Option<Origin> {
        let request = self.workspace.request_for(path_of(uri).as_deref()).ok()?;
        let library = self.workspace.loaded_library(&request).and_then(Result::ok);
        let places = library.as_ref().map(|library| &library.places);
        match &record.origin {
            Some(origin) => Some(Origin { file: places?.locate(&origin.file).display().to_string(), ..origin.clone() }),
            None => {
                let mut manual = self.manual.lock().unwrap_or_else(PoisonError::into_inner);
                manual.origin(record, &request.scope.root, places.and_then(|places| places.mlir.as_deref()))
            }
        }
    }

    /// Unset if the file is not on this machine, as may be with exported dialects.
    pub(super) fn record_location(&self, uri: &Uri, document: &Document, offset: u32) -> Option<Location> {
        let origin = self.origin_of(uri, &ide::record_at(document, offset)?)?;
        let (path, text) = (Path::new(&origin.file), read_text(origin.file.as_ref()).ok()?);
        let range = self.client.positions(&Rope::from_str(&text)).range(word_at(&text, origin.line, origin.column));
        Some(Location { uri: uri_of(path), range })
    }
}
