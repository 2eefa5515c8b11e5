//! The cache in the user's cache folder. Its files are named by hashes alone, so no checkout has a say in where we write.
//!
//! An *import* file holds specs and is named by the contents that they came from. An *index* file says which import a
//! request led to, and under which stamps. What cannot be read counts as absent, and what cannot be written is not kept.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::plan::Plan;
use super::stamps::{self, Care, Stamp, Stamps};
use super::{Part, Problem, Request, Texts, import, installed};

/// How many files of each kind are kept.
const MOST_IMPORTS: usize = 40;
const MOST_INDEXES: usize = 400;

#[derive(Serialize, Deserialize)]
struct Header {
    /// The name, length and checksum of each text. The texts follow the header in this order.
    parts: Vec<(String, u64, u64)>,
    problems: Vec<Problem>,
}

fn path_of(kind: &str, key: u128) -> Option<PathBuf> {
    let chosen = std::env::var_os("MLIR_ANALYZER_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    Some(chosen.or_else(|| Some(dirs::cache_dir()?.join("mlir-analyzer")))?.join(kind).join(format!("{key:032x}")))
}

fn index_path(request: &Request) -> Option<PathBuf> {
    path_of("indexes", stamps::hash_for_this_build((request, installed::VARIABLES.map(std::env::var_os))))
}

/// The key of the import, MLIR's includes and the near stamps, if the stamps still hold.
pub fn read_index(request: &Request, care: Care) -> Option<(u128, Option<PathBuf>, Stamps)> {
    let mut lines = index_lines(request)?;
    let (key, mlir) = unsealed(&lines.next()?)?;
    let near = held_stamps(&mut lines)?;
    if care == Care::Thorough {
        held_stamps(&mut lines)?;
    }
    Some((key, mlir, Stamps { near, far: Vec::new(), lacks_far: care == Care::Quick }))
}

pub fn far_stamps_hold(request: &Request) -> bool {
    let far = index_lines(request).map(|lines| lines.skip_while(|line| !line.is_empty()).skip(1));
    far.and_then(|mut lines| held_stamps(&mut lines)).is_some()
}

fn index_lines(request: &Request) -> Option<impl Iterator<Item = String>> {
    Some(BufReader::with_capacity(1 << 15, File::open(index_path(request)?).ok()?).lines().map_while(Result::ok))
}

/// Those up to the next empty line, if all of them hold.
fn held_stamps(lines: &mut impl Iterator<Item = String>) -> Option<Vec<Stamp>> {
    let mut held = Vec::new();
    loop {
        let line = lines.next()?;
        if line.is_empty() {
            return Some(held);
        }
        let (stamp, path) = line.split_once(' ')?;
        let stamp = u64::from_str_radix(stamp, 16).ok().filter(|stamp| *stamp == stamps::of(path.as_ref()))?;
        held.push((path.into(), stamp));
    }
}

pub fn write_index(request: &Request, key: u128, mlir: Option<&Path>, stamps: &Stamps) {
    let _ = store(index_path(request), MOST_INDEXES, |out| {
        writeln!(out, "{}", sealed(&(key, mlir))?)?;
        [&stamps.near, &stamps.far].into_iter().try_for_each(|section| {
            section.iter().try_for_each(|(path, stamp): &Stamp| writeln!(out, "{stamp:x} {}", path.display()))?;
            writeln!(out)
        })
    });
}

/// Reads only the header. The file stays open, so its parts can be read even after another process has removed it.
pub fn read_import(request: &Request, key: u128) -> Option<(Vec<Arc<Part>>, Vec<Problem>)> {
    let (mut reader, mut line) = (BufReader::new(File::open(path_of("imports", key)?).ok()?), String::new());
    let mut next = reader.read_line(&mut line).ok()? as u64;
    let Header { parts, problems } = unsealed(line.trim_end())?;
    let file =
        Arc::new(ImportFile { file: reader.into_inner().into(), request: request.clone(), rebuilt: OnceLock::new() });
    let part = |(name, length, checksum): (String, u64, u64)| {
        let (file, start) = (file.clone(), next);
        next += length;
        Part::new(name.clone(), move || file.read(start, length, checksum).unwrap_or_else(|| file.rebuild(&name)))
    };
    Some((parts.into_iter().map(part).collect(), problems))
}

pub fn write_import(key: u128, texts: &Texts, problems: &[Problem]) {
    let parts = texts.iter().map(|(name, text)| (name.clone(), text.len() as u64, xxh3_64(text.as_bytes())));
    let header = Header { parts: parts.collect(), problems: problems.to_vec() };
    let _ = store(path_of("imports", key), MOST_IMPORTS, |out| {
        writeln!(out, "{}", sealed(&header)?)?;
        texts.values().try_for_each(|text| out.write_all(text.as_bytes()))
    });
}

struct ImportFile {
    file: Mutex<File>,
    request: Request,
    rebuilt: OnceLock<Option<Texts>>,
}

impl ImportFile {
    fn read(&self, start: u64, length: u64, checksum: u64) -> Option<String> {
        let (mut file, mut bytes) =
            (self.file.lock().unwrap_or_else(PoisonError::into_inner), vec![0; length as usize]);
        file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
        String::from_utf8(bytes).ok().filter(|text| xxh3_64(text.as_bytes()) == checksum)
    }

    /// Damage shows only when a part is read, so it is mended then.
    fn rebuild(&self, name: &str) -> String {
        let texts = self.rebuilt.get_or_init(|| {
            let plan = Plan::new(&self.request).ok()?;
            let (texts, problems) = import::run(&plan, &|_, _| {}).ok()?;
            write_import(plan.key(), &texts, &problems);
            Some(texts)
        });
        texts.as_ref().and_then(|texts| texts.get(name).cloned()).unwrap_or_default()
    }
}

/// JSON behind its checksum.
fn sealed(value: &impl Serialize) -> serde_json::Result<String> {
    serde_json::to_string(value).map(|json| format!("{:x} {json}", xxh3_64(json.as_bytes())))
}

fn unsealed<T: serde::de::DeserializeOwned>(line: &str) -> Option<T> {
    let (checksum, json) = line.split_once(' ')?;
    (u64::from_str_radix(checksum, 16) == Ok(xxh3_64(json.as_bytes()))).then(|| serde_json::from_str(json).ok())?
}

/// Replaces the file in one step, and removes the oldest of its neighbours beyond `most`.
fn store(path: Option<PathBuf>, most: usize, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let Some((path, folder)) = path.as_deref().and_then(|path| Some((path, path.parent()?))) else { return Ok(()) };
    fs::create_dir_all(folder)?;
    let mut out = io::BufWriter::new(tempfile::NamedTempFile::new_in(folder)?);
    write(&mut out)?;
    out.into_inner()?.persist(path)?;
    let is_ours = |entry: &fs::DirEntry| Some(entry.file_name().len()) == path.file_name().map(|name| name.len());
    let entries = fs::read_dir(folder)?.flatten().filter(is_ours);
    let mut files: Vec<_> =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path()))).collect();
    files.sort_unstable();
    files.iter().rev().skip(most).try_for_each(|(_, path)| fs::remove_file(path))
}
