//! `fmt`: formats files in place. A file has either its old text or its new one, whatever happens.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use clap::Args;
use document::RunLines;
use rayon::prelude::*;

use super::input::{self, Input};
use super::{Failure, Status, output};
use crate::config::Workspace;
use crate::containment::{contained, panic_if_asked};
use crate::ide;

#[derive(Args)]
pub struct FmtArgs {
    /// Files, folders, or - to format standard input to standard output
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing, but list the files that would change, and exit with status 1 if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(workspace: Workspace, args: FmtArgs) -> Result<Status, Failure> {
    let files: Vec<_> = args.paths.iter().flat_map(|path| input::files(&workspace, path)).collect();
    let format = |file: Result<PathBuf, Failure>| format_file(&workspace, &file?, args.check);
    let results: Vec<_> = files.into_par_iter().map(format).collect();
    let mut status = Status::Clean;
    for result in results {
        status = status.max(match result {
            Ok(Some(name)) if args.check => {
                output::to_stdout(|out| writeln!(out, "{}", crate::stderr::printable(&name)))?;
                Status::FoundErrors
            }
            Ok(_) => Status::Clean,
            Err(failure) => output::fail(&failure),
        });
    }
    Ok(status)
}

/// Returns the file's name if it was not formatted.
fn format_file(workspace: &Workspace, path: &Path, only_checks: bool) -> Result<Option<String>, Failure> {
    let (project, input) = (workspace.project_for(Some(path))?, Input::read(path)?);
    let (text, is_lossy) = input.text();
    if is_lossy {
        return Err(format!("{}: it is not valid UTF-8 or UTF-16, so it is left as it is", input.name));
    }
    let edits = contained(|| {
        panic_if_asked(&text);
        ide::format_text(&project.toolkit, project.setup_for(&RunLines::new(&text)).settings, &text)
    });
    let edits = edits.map_err(|failure| format!("{}: {failure}", input.name))?;
    let formatted = || {
        let (mut new, mut copied) = (String::with_capacity(text.len()), 0);
        for (range, replacement) in &edits {
            new.extend([&text[copied..range.start as usize], replacement]);
            copied = range.end as usize;
        }
        input.encode(new + &text[copied..])
    };
    if !only_checks && input::is_stdin(path) {
        output::to_stdout(|out| out.write_all(&formatted()))?;
    } else if !only_checks && !edits.is_empty() {
        replace(path, &formatted()).map_err(|error| format!("{}: cannot write it: {error}", input.name))?;
    }
    Ok((!edits.is_empty()).then(|| input.name.clone()))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // The file is replaced, so a link must be followed first, and the folder's permissions would be all that counts.
    let target = path.canonicalize()?;
    let metadata = target.metadata()?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only, or not a regular file"));
    }
    let mut file = AtomicWriteFile::open(target)?;
    file.write_all(bytes)?;
    file.commit()
}
