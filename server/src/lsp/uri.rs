//! `file:` URIs (RFC 8089) and the paths behind them.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const NOT_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b':');

/// The file behind a `file:` URI.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    decode(uri.as_ref(), cfg!(windows)).map(PathBuf::from)
}

pub fn uri_of(path: &Path) -> Uri {
    encode(&path.to_string_lossy(), cfg!(windows)).into()
}

/// The system is a parameter, so that the paths of each are tested on all.
pub fn decode(uri: &str, on_windows: bool) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let path = match rest.strip_prefix("//").and_then(|rest| rest.split_once('/')) {
        Some((host, path)) if host.is_empty() || host.eq_ignore_ascii_case("localhost") => format!("/{path}"),
        // Some clients put the drive where the host belongs.
        Some((drive, path)) if drive.len() == 2 && drive.ends_with(':') => format!("/{drive}/{path}"),
        _ => rest.into_owned(),
    };
    Some(match path.as_bytes() {
        [b'/', drive, b':', ..] if on_windows && drive.is_ascii_alphabetic() => path[1..].into(),
        [b'/', ..] => path,
        _ => return None,
    })
}

pub fn encode(path: &str, on_windows: bool) -> String {
    // Canonical paths on Windows have a prefix that URIs lack.
    let plain = || path.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/");
    let path = if on_windows { plain() } else { path.into() };
    let root = if on_windows && path.starts_with("//") { "file://" } else { "file:///" };
    format!("{root}{}", utf8_percent_encode(path.trim_start_matches('/'), NOT_IN_PATHS))
}
