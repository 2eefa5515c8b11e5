//! IR, `.td` files and the configuration give the same result however they were saved.

use crate::dialect_files::{ADD, DIALECT, Project, WRONG, WRONG_TYPE};

/// The same text, as editors and shells write it. Each form keeps lines and columns.
fn forms(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{crlf}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let mut all = vec![utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    all.extend([crlf, marked, text.trim_end().into(), text.replace("  ", "\t\t")].map(String::into_bytes));
    all
}

#[test]
fn every_kind_of_file_gives_the_same_findings() {
    let files = [
        (
            "dé jà/mlir-analyzer.toml",
            "# é\n[dialects]\n  td = ['mes défs/Toy.td']\n[rules]\nundefined-value = 'warning'\n".into(),
        ),
        ("dé jà/mes défs/Toy.td", format!("// é\n#ifndef TOY\n#define TOY\n{DIALECT}{ADD}def Bad : None;\n#endif\n")),
        ("dé jà/un été.mlir", format!("// é\n{WRONG}// -----\ntoy.add %y : i32\n")),
    ];
    let project = Project::new(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    let check = || project.run(&["check", "--format", "concise"]).out;
    let clean = check();
    for words in ["Toy.td:10:11: warning", WRONG_TYPE, "un été.mlir:7:9: warning"] {
        assert!(clean.contains(words), "{words}: {clean}");
    }
    for (name, text) in &files {
        // TOML forbids a carriage return on its own.
        let old_mac = name.ends_with(".td").then(|| text.replace('\n', "\r").into_bytes());
        for (index, bytes) in forms(text).into_iter().chain(old_mac).enumerate() {
            project.write(name, bytes);
            assert_eq!(check(), clean, "form {index} of {name}");
        }
    }
}
