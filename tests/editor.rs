//! What tests of editing features share: a client with an editor's capabilities, code actions, and applying edits.

use serde_json::{Value, json};

use crate::client::{Client, without_expecting};

impl Client {
    /// With snippets and faded text.
    pub fn editor() -> Self {
        Self::with(json!({"textDocument": {
            "publishDiagnostics": {"tagSupport": {"valueSet": [1, 2]}},
            "completion": {"completionItem": {"snippetSupport": true}},
        }}))
    }

    pub fn ask_document(&mut self, feature: &str, params: Value) -> Value {
        self.request_about(&format!("textDocument/{feature}"), params)
    }

    /// A request about the open document.
    pub fn request_about(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri});
        self.request(method, params)
    }

    /// The place and title of each.
    pub fn lenses(&mut self) -> Vec<String> {
        let lenses = self.ask_document("codeLens", json!({}));
        let show =
            |lens: &Value| format!("{} {}", self.quote(&lens["range"]), lens["command"]["title"].as_str().unwrap());
        lenses.as_array().unwrap().iter().map(show).collect()
    }

    /// The quick fixes for a cursor, apart from those that add an expectation.
    pub fn actions(&mut self, offset: usize) -> Vec<Value> {
        without_expecting(&self.all_actions(offset).into())
    }

    pub fn all_actions(&mut self, offset: usize) -> Vec<Value> {
        let range = json!({"start": self.position(offset), "end": self.position(offset)});
        let params = json!({"textDocument": {"uri": self.uri}, "range": range, "context": {"diagnostics": [], "only": ["quickfix"]}});
        self.request("textDocument/codeAction", params).as_array().unwrap().clone()
    }

    /// Makes the edits of a code action.
    pub fn apply_action(&mut self, action: &Value) -> Vec<Value> {
        self.apply(&action["edit"]["changes"][&self.uri])
    }

    /// Makes a list of text edits, as one change.
    pub fn apply(&mut self, edits: &Value) -> Vec<Value> {
        let mut edits = edits.as_array().unwrap().clone();
        edits.sort_by_key(|edit| self.offset(&edit["range"]["start"]));
        let mut changes = Vec::new();
        for edit in edits.iter().rev() {
            let bytes = self.bytes_of(&edit["range"]);
            self.text.replace_range(bytes, edit["newText"].as_str().unwrap());
            changes.push(json!({"range": edit["range"], "text": edit["newText"]}));
        }
        self.change(changes.into())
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
