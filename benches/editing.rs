//! An editing session: opening a file, every request, and edits from the smallest to the most far-reaching.

use std::ops::Range;
use std::process::Command;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex_lite::Regex;
use serde_json::{Value, json};

use crate::figures::Figures;
use crate::inputs::Input;
use crate::server::Server;
use crate::{LOWERING, Side};

const SCREENFUL: usize = 3000;

/// An op with two operands, in the middle of the text.
struct Site<'a> {
    text: &'a str,
    name: Range<usize>,
    operand: usize,
    ty: &'a str,
    end: usize,
}

impl<'a> Site<'a> {
    fn find(text: &'a str) -> Self {
        let binary =
            r"(%\w+) = (?:arith\.(?:add|mul)[fi]|llvm\.f?(?:add|mul)) (%\w+), %\w+[^:\n]{0,60} : (\S+)( loc\(\S+\))?";
        let found = Regex::new(binary).unwrap().captures_at(text, text.len() / 3).expect("an op to edit beside");
        let range = |group| found.get(group).unwrap().range();
        Self { text, name: range(1), operand: range(2).start + 1, ty: &text[range(3)], end: range(0).end }
    }

    /// A line that may follow the op.
    fn new_op(&self, number: usize) -> String {
        let (value, ty) = (&self.text[self.name.clone()], self.ty);
        format!("\n  %new{number} = builtin.unrealized_conversion_cast {value} : {ty} to vector<8xi16>")
    }

    /// Where the name of the function around it starts.
    fn function(&self) -> usize {
        let function = Regex::new(r"\.func [\w ]*@").unwrap();
        function.find_iter(&self.text[..self.end]).last().unwrap().end()
    }

    /// Each is made and then undone.
    fn edits(&self) -> Vec<(&'static str, Range<usize>, String)> {
        let insert = |name, at: usize, new: &str| (name, at..at, new.to_owned());
        let behind = |from: usize, mark: &str| self.text[from..].find(mark).map(|at| from + at + mark.len());
        let mut edits = vec![
            insert("rename a definition", self.name.end, "x"),
            insert("stray brace", self.name.start, "{"),
            insert("open string", self.name.start, "\""),
            insert("first line", 0, "\n"),
            insert("paste 2,000 ops", self.end, &(1..=2000).map(|number| self.new_op(number)).collect::<String>()),
        ];
        edits.extend(behind(self.function(), "(").map(|at| insert("function signature", at, "%extra: i32, ")));
        let closing = Regex::new(r"\s(\})(\s|$)").unwrap().captures_at(self.text, self.end);
        edits.extend(closing.map(|found| ("delete a closing brace", found.get(1).unwrap().range(), String::new())));
        edits.extend(behind(0, "!buffer = memref<?x?x").map(|at| ("much-used alias", at..at + 3, "f64".into())));
        edits.extend(behind(0, "private @clamp").map(|at| insert("much-called symbol", at, "s")));
        edits
    }
}

pub fn run(program: &mut Command, side: Side, input: &Input, text: &str, figures: &mut Figures) {
    let mut note = |name: &str, time| figures.time(name, side, time);
    let site = Site::find(text);
    let opened = (0..if side == Side::Ours { 7 } else { 3 }).map(|_| {
        let (mut server, started) = Server::start(program);
        let (errors, time) = server.open(&input.path, text);
        assert_eq!(errors > 0, input.uses.has_errors, "{program:?} finds {errors} errors");
        note("start", started);
        note("open", time);
        (server, errors)
    });
    let (mut server, errors) = opened.last().unwrap();

    let new_op = site.new_op(0);
    let typed_from = new_op.len() - "<8xi16>".len();
    server.edit(site.end..site.end, &new_op[..typed_from]);
    for column in typed_from..new_op.len() {
        let (found, time) = server.edit(site.end + column..site.end + column, &new_op[column..=column]);
        let is_whole = column + 1 == new_op.len();
        assert!(input.uses.has_errors || (found == 0) == is_whole, "a wrong answer to a keystroke");
        note(if is_whole { "valid edit" } else { "keystroke" }, time);
    }
    note("valid edit", server.edit(site.end..site.end + new_op.len(), "").1);
    let megabytes = server.peak_megabytes();

    for (name, range, new) in site.edits() {
        for _ in 0..2 {
            note(name, server.edit(range.clone(), &new).1);
            let (found, time) = server.edit(range.start..range.start + new.len(), &text[range.clone()]);
            assert_eq!(found, errors, "errors remain after undoing: {name}");
            note(name, time);
        }
    }
    for (name, method, params) in requests(&mut server, &site) {
        (0..3).map_while(|_| server.request(&method, params.clone())).for_each(|(_, time)| note(&name, time));
    }
    if !input.uses.has_errors {
        bytecode(&mut server, input, &mut note);
    }
    token_deltas(&mut server, &site, &mut note);
    server.request("shutdown", Value::Null).into_iter().for_each(|(_, time)| note("shutdown", time));
    if side == Side::Ours && input.uses.is_lowered {
        with_pipeline(program, input, &site, &mut note);
        as_dumps(program, input, text, &mut note);
    }
    megabytes.into_iter().for_each(|megabytes| figures.add("memory (MB)", side, megabytes));
}

/// Each with its name in the report and its method.
fn requests(server: &mut Server, site: &Site<'_>) -> Vec<(String, String, Value)> {
    let document = server.document();
    let whole = json!({"textDocument": document, "options": {"tabSize": 2, "insertSpaces": true}});
    let with = |more: Value| {
        let mut params = whole.clone();
        params.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
        params
    };
    let context = json!({"includeDeclaration": true, "triggerKind": 1, "isRetrigger": false, "diagnostics": []});
    let at = |offset| with(json!({"position": server.position(offset), "context": context, "newName": "other"}));
    let within = |bytes| with(json!({"range": server.range(&bytes), "context": context}));
    let (at_value, at_function, at_op) = (at(site.operand), at(site.function()), at(site.name.end + 6));
    let screen = within(site.name.start..site.text.len().min(site.name.start + SCREENFUL));

    let mut all = Vec::new();
    let mut add = |features: &[&str], subject: &str, params: &Value| {
        for feature in features {
            all.push((format!("{feature}{subject}"), format!("textDocument/{feature}"), params.clone()));
        }
    };
    let about_names = ["hover", "definition", "references", "documentHighlight", "prepareRename", "rename"];
    add(&about_names, " of a value", &at_value);
    add(&about_names[2..], " of a function", &at_function);
    add(&["completion"], " of a value", &at_value);
    add(&["hover", "completion"], " of an op", &at_op);
    if let Some(call) = site.text[site.end..].find("@clamp").map(|distance| at(site.end + distance + 2)) {
        add(&["hover", "definition", "references", "rename", "completion"], " of a much-called symbol", &call);
    }
    if let Some(alias) = site.text[site.end..].find("!buffer").map(|distance| at(site.end + distance + 2)) {
        add(&["hover", "references", "completion"], " of a much-used alias", &alias);
    }
    add(&["signatureHelp"], "", &at_value);
    add(&["prepareCallHierarchy"], "", &at_function);
    add(&["selectionRange"], "", &with(json!({"positions": [at_value["position"]]})));
    add(&["codeAction"], "", &within(site.name.clone()));
    add(&["inlayHint", "semanticTokens/range", "rangeFormatting"], "", &screen);
    add(&["documentSymbol", "foldingRange", "documentLink", "codeLens", "diagnostic", "formatting"], "", &whole);
    add(&["semanticTokens/full"], "", &whole);

    let mut add = |method: &str, params: Value| all.push((method.to_owned(), method.to_owned(), params));
    add("workspace/symbol", json!({"query": "7"}));
    let location = json!({"uri": document["uri"], "range": screen["range"]});
    add("workspace/executeCommand", json!({"command": "mlir-analyzer.showLocation", "arguments": [location]}));
    add("mlir/lowering", whole.clone());
    add("mlir/controlFlow", at_value);
    if let Some((items, _)) = server.request("textDocument/prepareCallHierarchy", at_function) {
        add("callHierarchy/incomingCalls", json!({"item": items[0]}));
        add("callHierarchy/outgoingCalls", json!({"item": items[0]}));
    }
    all
}

/// There and back. We leave both to the user's `mlir-opt`, so most of our time is its own.
fn bytecode(server: &mut Server, input: &Input, note: &mut impl FnMut(&str, Duration)) -> Option<()> {
    let (answer, time) = server.request("mlir/convertToBytecode", server.document())?;
    note("mlir/convertToBytecode", time);
    let path = input.path.with_extension("mlirbc");
    std::fs::write(&path, BASE64_STANDARD.decode(answer["output"].as_str()?).unwrap()).unwrap();
    let (_, time) = server.request("mlir/convertFromBytecode", json!({"uri": format!("file://{}", path.display())}))?;
    note("mlir/convertFromBytecode", time);
    Some(())
}

fn token_deltas(server: &mut Server, site: &Site<'_>, note: &mut impl FnMut(&str, Duration)) -> Option<()> {
    let (mut tokens, _) =
        server.request("textDocument/semanticTokens/full", json!({"textDocument": server.document()}))?;
    for number in 0..3 {
        server.edit(site.end..site.end, &site.new_op(number));
        let params = json!({"textDocument": server.document(), "previousResultId": tokens["resultId"]});
        let time;
        (tokens, time) = server.request("textDocument/semanticTokens/full/delta", params)?;
        note("semanticTokens/full/delta", time);
    }
    Some(())
}

/// The first diagnostics of a file whose RUN line names passes, and the preview of a function after each edit.
fn with_pipeline(program: &mut Command, input: &Input, site: &Site<'_>, note: &mut impl FnMut(&str, Duration)) {
    let (mut server, _) = Server::start(program);
    let text = format!("{}// RUN: mlir-opt %s --pass-pipeline='builtin.module({LOWERING})'\n", site.text);
    note("open with a pipeline", server.open(&input.path, &text).1);
    let params = json!({"textDocument": server.document(), "position": server.position(site.operand)});
    note("first preview", server.request("mlir/preview", params.clone()).expect("a preview").1);
    let whole = json!({"textDocument": server.document()});
    note("preview of the file", server.request("mlir/preview", whole).expect("a preview").1);
    for (name, method, params) in requests(&mut server, site) {
        if ["hover of an op", "inlayHint", "codeLens", "codeAction"].contains(&&*name) {
            let answers = (0..3).map_while(|_| server.request(&method, params.clone()));
            answers.for_each(|(_, time)| note(&format!("{name} with a pipeline"), time));
        }
    }
    for number in 0..5 {
        let (_, edited) = server.edit(site.end..site.end, &site.new_op(number));
        note("valid edit with a pipeline", edited);
        note("preview after an edit", edited + server.request("mlir/preview", params.clone()).expect("a preview").1);
    }
    let params = json!({"textDocument": server.document(), "passes": "convert-scf-to-cf"});
    note("mlir/setPipeline", server.request("mlir/setPipeline", params).expect("a valid pipeline").1);
}

/// The difference between two dumps of the text, in which one op has changed.
fn as_dumps(program: &mut Command, input: &Input, text: &str, note: &mut impl FnMut(&str, Duration)) {
    let (mut server, _) = Server::start(program);
    let banner = "// -----// IR Dump After CSE (cse) //----- //\n";
    let dumps = format!("{banner}{text}\n{banner}{}", text.replacen("addf", "mulf", 1));
    server.open(&input.path, &dumps);
    let params = json!({"textDocument": server.document(), "position": server.position(dumps.len() - 2)});
    let (found, time) = server.request("mlir/dumpDiff", params).expect("an answer");
    assert!(found["diff"].as_str().is_some_and(|diff| diff.contains("mulf")), "{found}");
    note("mlir/dumpDiff", time);
}
