//! Finding the files that paths stand for, and reading them.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{WalkBuilder, WalkState};
use rayon::prelude::*;

use super::Failure;
use crate::config::{EXTENSIONS, Workspace};
use crate::external::bytecode;

const MOST_BYTES: u64 = document::MAX_FILE_SIZE as u64;
const PIECE: usize = 1 << 20;

/// The files that `path` stands for, sorted. A folder stands for the IR in it that is not hidden, ignored or excluded.
pub fn files(workspace: &Workspace, path: &Path) -> Vec<Result<PathBuf, Failure>> {
    if is_stdin(path) || !path.is_dir() {
        return vec![Ok(path.to_owned())];
    }
    let (sender, receiver) = mpsc::channel();
    WalkBuilder::new(path).build_parallel().run(|| {
        Box::new(|entry| {
            let wanted = entry.map_err(|error| error.to_string()).and_then(|entry| {
                let path = entry.into_path();
                // A link that leads nowhere counts as a file, so that it is reported.
                let is_file = || path.metadata().map_or(true, |metadata| metadata.is_file());
                Ok((workspace.holds_ir(&path)? && !workspace.is_excluded(&path)? && is_file()).then_some(path))
            });
            if wanted.transpose().is_some_and(|entry| sender.send(entry).is_err()) {
                return WalkState::Quit;
            }
            WalkState::Continue
        })
    });
    let mut found: Vec<_> = receiver.try_iter().collect();
    found.sort_unstable();
    found.dedup();
    if found.is_empty() {
        found.push(Err(format!(
            "{}: no file in this folder ends in .{}, or all are excluded",
            path.display(),
            EXTENSIONS.join(", .")
        )));
    }
    found
}

/// An absolute path as the user would write it.
pub fn shown_name(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub struct Input {
    pub name: String,
    bytes: Vec<u8>,
}

impl Input {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let name = if is_stdin(path) { "<stdin>".into() } else { path.display().to_string() };
        match read_bytes(path) {
            Err(error) => Err(format!("{name}: cannot read it: {error}")),
            Ok(bytes) if bytes.starts_with(bytecode::MAGIC) => Err(format!("{name}: {}", bytecode::NOT_TEXT)),
            Ok(bytes) => Ok(Self { name, bytes }),
        }
    }

    /// UTF-8, or what a byte order mark says, and whether any bytes had to be replaced.
    pub fn text(&self) -> (Cow<'_, str>, bool) {
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(&self.bytes);
        (text, is_lossy)
    }

    /// Another text, with this input's encoding and byte order mark.
    pub fn encode(&self, text: String) -> Vec<u8> {
        let marked = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match encoding_rs::Encoding::for_bom(&self.bytes) {
            None => text.into_bytes(),
            Some((encoding, _)) if encoding == encoding_rs::UTF_16LE => marked().flat_map(u16::to_le_bytes).collect(),
            Some((encoding, _)) if encoding == encoding_rs::UTF_16BE => marked().flat_map(u16::to_be_bytes).collect(),
            Some((_, length)) => [&self.bytes[..length], text.as_bytes()].concat(),
        }
    }
}

pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let (source, size): (Box<dyn Read>, u64) = if is_stdin(path) {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        (Box::new(file), size)
    };
    if (PIECE as u64 * 2..=MOST_BYTES).contains(&size) {
        return read_in_pieces(path, size as usize);
    } else if size <= MOST_BYTES {
        let mut bytes = Vec::with_capacity(size as usize);
        if source.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 <= MOST_BYTES {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is larger than the limit of {} GiB", MOST_BYTES >> 30)))
}

/// Getting the memory for a large file takes longer than copying it, and threads can share that.
fn read_in_pieces(path: &Path, size: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; size];
    bytes.par_chunks_mut(PIECE).enumerate().try_for_each(|(number, piece)| {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start((number * PIECE) as u64))?;
        file.read_exact(piece)
    })?;
    Ok(bytes)
}
