//! Paths and URIs, as each system and editor spells them.

use crate::client::Client;
use crate::configuration::checkout;
use crate::uri::{decode, encode, path_of, uri_of};

#[test]
fn a_drive_letter_is_read_in_every_spelling() {
    for uri in [
        "FILE://LOCALHOST/c:/a b/é.td",
        "file://c:/a b/é.td",
        "file:///c:/a%20b/é.td",
        "file:///c%3A/a%20b/%C3%A9.td",
        "file:/c:/a b/é.td",
        "file://localhost/c%3a/a b/é.td",
    ] {
        assert_eq!(decode(uri, true).unwrap(), "c:/a b/é.td");
        assert_eq!(decode(uri, false).unwrap(), "/c:/a b/é.td");
    }
    for uri in ["file://host/share/a.td", "file:////host/share/a.td"] {
        assert_eq!(decode(uri, true).unwrap(), "//host/share/a.td");
    }
    assert_eq!([decode("untitled:1", true), decode("file:a.td", true)], [None, None]);
}

#[test]
fn drives_and_shares_are_written_as_editors_read_them() {
    for path in [r"C:\a b\#é.td", r"\\?\C:\a b\#é.td"] {
        assert_eq!(encode(path, true), "file:///C:/a%20b/%23%C3%A9.td");
    }
    for path in [r"\\host\share\a.td", r"\\?\UNC\host\share\a.td"] {
        assert_eq!(encode(path, true), "file://host/share/a.td");
    }
    assert_eq!(encode(r"/a\b.td", false), "file:///a%5Cb.td");
}

#[test]
fn the_server_finds_the_configuration_behind_an_escaped_uri() {
    let folder = checkout(&[("é 100% #1/mlir-analyzer.toml", "rules.undefined-value = 'warning'")]);
    let path = folder.path().join("é 100% #1/a.mlir");
    assert_eq!(path_of(&uri_of(&path)), Some(path.clone()));
    let mut client = Client::start();
    let text = "func.func @f() -> i32 {\n  return %x : i32\n}";
    assert_eq!(client.open(text)[0]["severity"], 1);
    client.uri = uri_of(&path).to_string();
    assert_eq!(client.open(text)[0]["severity"], 2);
}
