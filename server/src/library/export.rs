//! The file that `dialects export` writes. Teams commit it, so every later release must read each version of it.
//!
//! The first line gives the version and the last a checksum. Between them, each `== name` line starts one text.

use xxhash_rust::xxh3::xxh3_64;

use super::Texts;

pub const FILE_NAME: &str = "mlir-analyzer.dialects";

/// Raise it when specs gain something that an older release would misread.
const VERSION: u32 = 1;
pub const FIRST_LINE: &str = "mlir-analyzer dialects, format ";
const LAST_LINE: &str = "checksum ";

pub fn write(texts: &Texts) -> String {
    let body: String = texts.iter().flat_map(|(name, text)| ["== ", name, "\n", text]).collect();
    format!("{FIRST_LINE}{VERSION}\n{body}{LAST_LINE}{:016x}\n", xxh3_64(body.as_bytes()))
}

pub fn read(file: &str) -> Result<Texts, String> {
    let damaged = || "it is damaged; write it again with `mlir-analyzer dialects export`".to_owned();
    let rest = file.strip_prefix(FIRST_LINE).ok_or("it was not written by `mlir-analyzer dialects export`")?;
    let (version, rest) = rest.split_once('\n').ok_or_else(damaged)?;
    let version: u32 = version.parse().map_err(|_| damaged())?;
    if version > VERSION {
        return Err(format!("it has format {version}, but this release reads up to {VERSION}; upgrade mlir-analyzer"));
    }
    let (body, checksum) = rest.rsplit_once(LAST_LINE).ok_or_else(damaged)?;
    if u64::from_str_radix(checksum.trim_end(), 16) != Ok(xxh3_64(body.as_bytes())) {
        return Err(damaged());
    }
    let mut texts: Vec<(String, String)> = Vec::new();
    for line in body.split_inclusive('\n') {
        match line.strip_prefix("== ") {
            Some(name) => texts.push((name.trim_end().to_owned(), String::new())),
            None => texts.last_mut().ok_or_else(damaged)?.1 += line,
        }
    }
    Ok(texts.into_iter().collect())
}
