//! What tests of editing features share: a client with an editor's capabilities, and applying edits.

use serde_json::{Value, json};

use crate::client::Client;

impl Client {
    /// With snippets and faded text.
    pub fn editor() -> Self {
        Self::with(json!({"textDocument": {
            "publishDiagnostics": {"tagSupport": {"valueSet": [1, 2]}},
            "completion": {"completionItem": {"snippetSupport": true}},
        }}))
    }

    pub fn ask_document(&mut self, feature: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri});
        self.request(&format!("textDocument/{feature}"), params)
    }

    pub fn bytes_of(&self, range: &Value) -> std::ops::Range<usize> {
        self.offset(&range["start"])..self.offset(&range["end"])
    }

    /// The text as it would be after a workspace edit.
    pub fn text_after(&self, edit: &Value) -> String {
        let mut edits: Vec<&Value> = edit["changes"][&self.uri].as_array().unwrap().iter().collect();
        edits.sort_by_key(|edit| self.bytes_of(&edit["range"]).start);
        let mut text = self.text.clone();
        for edit in edits.into_iter().rev() {
            text.replace_range(self.bytes_of(&edit["range"]), edit["newText"].as_str().unwrap());
        }
        text
    }
}
