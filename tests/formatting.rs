//! `fmt`, and formatting in the editor.

use std::fs;

use serde_json::json;

use crate::cli::{run, run_in};
use crate::client::Client;

const MESSY: &str = "   // é {  \nfunc.func @f( %a:i32 ,%b : i1 )->i32{   \n\t%c=arith.addi  %a,%a:i32// sum\n  \n// next\n cf.br ^exit\n     ^exit:\nreturn %c : i32\n  }";
const TIDY: &str = "// é {  \nfunc.func @f(%a: i32, %b : i1) -> i32 {\n  %c = arith.addi %a, %a : i32 // sum\n\n  // next\n  cf.br ^exit\n^exit:\n  return %c : i32\n}";

#[track_caller]
fn assert_formats(text: &str, wanted: &str) {
    for text in [text, wanted] {
        let ran = run(&["fmt", "-"], text);
        assert_eq!((ran.status, &*ran.out), (0, wanted));
    }
}

#[test]
fn indentation_and_spacing_are_set() {
    assert_formats(MESSY, TIDY);
    assert_formats(
        &format!("\u{feff}{}", MESSY.replace('\n', "\r\n")),
        &format!("\u{feff}{}", TIDY.replace('\n', "\r\n")),
    );
}

#[test]
fn further_lines_of_an_op_keep_their_alignment() {
    assert_formats(
        "module {\nfunc.func private @f(i32,\n                     i32)\n-> i32\n}\n",
        "module {\n  func.func private @f(i32,\n                       i32)\n      -> i32\n}\n",
    );
}

#[test]
fn text_that_blanks_are_a_part_of_stays() {
    let text = "#set = affine_set<(d0) : (d0 >= 0, d0 == 1)>\n#a = #my.raw<a,b  =c// d\n     e ,f>\n#b = \"x  ,y\"\n\
        %r:2 = \"a.b\"() {s = @m::@n} : () -> (i1, tensor<4 x ?xf32>) loc(\"f\":1:2)\n";
    assert_formats(text, text);
    assert_formats(" my.op  a,b {\nmy.inner  c\n }\n", "my.op  a,b {\n  my.inner  c\n}\n");
    let log = "// -----// IR Dump After X (x) //----- //\nmodule {\n}\n\n    ** a ,log  \n";
    assert_formats(log, log);
}

#[test]
fn broken_parts_are_left_alone() {
    assert_formats(
        "func.func @f(%a: i32) {\n     %b=arith.addi  %a %a:i32 \nreturn\n}\n",
        "func.func @f(%a: i32) {\n     %b=arith.addi  %a %a:i32 \n  return\n}\n",
    );
    for broken in [
        "func.func @f(%c: i1) {\n  scf.if %c {\n    scf.yield\n  return\n}\n",
        "func.func @f(%c: i1) {\n  scf.if %c\n    %a = arith.constant 1 : i8\n  }\n  return\n}\n",
    ] {
        assert_formats(
            &format!("{broken} func.func private  @g()\n").replace("\n func", "\nfunc"),
            &format!("{broken}func.func private @g()\n"),
        );
    }
}

#[test]
fn indentation_that_decides_how_the_text_is_read_stays() {
    for text in ["module {\n  a.b {\nfunc.func @f() {\nreturn\n}\n", "  // -----// IR Dump After X\nmodule {\n}\n"] {
        assert_formats(text, text);
    }
    let open = "module {\nfunc.func private @f(\nfunc.func private @g()\n}\n";
    assert_formats(open, open);
    assert_formats("// -----// IR Dump \n  // a\n  // b\n", "// -----// IR Dump \n// a\n// b\n");
}

#[test]
fn check_lists_files_and_changes_none() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("messy.mlir"), MESSY).unwrap();
    fs::write(folder.path().join("tidy.mlir"), TIDY).unwrap();
    let ran = run_in(folder.path(), &["fmt", "--check", "messy.mlir", "tidy.mlir"], b"");
    assert_eq!((ran.status, &*ran.out), (1, "messy.mlir\n"));
    assert_eq!(fs::read_to_string(folder.path().join("messy.mlir")).unwrap(), MESSY);
    assert_eq!(run_in(folder.path(), &["fmt", "."], b"").status, 0);
    assert_eq!(run_in(folder.path(), &["fmt", "--check", "."], b"").status, 0);
}

#[test]
fn the_encoding_stays_and_an_undecodable_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let (wide, latin) = (folder.path().join("wide.mlir"), folder.path().join("latin.mlir"));
    fs::write(&wide, utf16(MESSY)).unwrap();
    fs::write(&latin, b"  // caf\xe9\n").unwrap();
    let ran = run_in(folder.path(), &["fmt", "."], b"");
    assert!(ran.status == 2 && ran.err.contains("latin.mlir: it is not valid UTF-8"), "{}", ran.err);
    assert_eq!((fs::read(wide).unwrap(), fs::read(latin).unwrap()), (utf16(TIDY), b"  // caf\xe9\n".to_vec()));
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real.mlir"), folder.path().join("link.mlir"));
    fs::write(&real, MESSY).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o740)).unwrap();
    symlink("real.mlir", &link).unwrap();
    assert_eq!(run_in(folder.path(), &["fmt", "link.mlir"], b"").status, 0);
    assert!(link.is_symlink());
    assert_eq!(
        (fs::read_to_string(&real).unwrap(), real.metadata().unwrap().permissions().mode() & 0o777),
        (TIDY.into(), 0o740)
    );
}

/// A limit on file size stops the write as a full disk would, by an error or by a signal.
#[cfg(unix)]
#[test]
fn a_write_that_is_cut_short_leaves_the_old_text() {
    let folder = tempfile::tempdir().unwrap();
    let (path, text) = (folder.path().join("big.mlir"), "  // comment\n".repeat(1000));
    fs::write(&path, &text).unwrap();
    for (signal, status) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        let script = format!("{signal} ulimit -c 0; ulimit -f 1; exec \"$0\" fmt big.mlir");
        let ran = std::process::Command::new("sh").args(["-c", &script, crate::BINARY]).current_dir(&folder).output();
        assert_eq!((ran.unwrap().status.code(), fs::read_to_string(&path).unwrap()), (status, text.clone()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_does_not_fit_on_the_disk_is_a_failure() {
    let folder = crate::configuration::checkout(&[("messy.mlir", MESSY)]);
    let mut command = crate::cli::command(folder.path(), &["fmt", "-"]);
    command.stdin(fs::File::open(folder.path().join("messy.mlir")).unwrap());
    let output = command.stdout(fs::File::options().write(true).open("/dev/full").unwrap()).output().unwrap();
    assert!(output.status.code() == Some(2) && output.stderr.ends_with(b"(os error 28)\n"), "{output:?}");
}

#[test]
fn the_editor_formats_a_document_or_only_a_range() {
    for tail in ["", "\nfunc.func @broken( {\n   x  ,y\n"] {
        let mut client = Client::start();
        client.open(&format!("{MESSY}{tail}"));
        let range = json!({"start": {"line": 2, "character": 5}, "end": {"line": 3, "character": 0}});
        let options = json!({"tabSize": 8, "insertSpaces": false});
        let params = json!({"textDocument": {"uri": client.uri}, "range": range, "options": options});
        let edits = client.request("textDocument/rangeFormatting", params.clone());
        client.apply(&edits);
        let line = |text: &'static str| text.lines().nth(2).unwrap();
        assert_eq!(client.text, MESSY.replace(line(MESSY), line(TIDY)) + tail);

        let edits = client.request("textDocument/formatting", params.clone());
        client.apply(&edits);
        assert_eq!(client.text, format!("{TIDY}{tail}"));
        assert_eq!(client.request("textDocument/formatting", params), json!([]));
    }
}
