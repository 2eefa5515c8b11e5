//! The IRDL files that flags, the configuration and RUN lines name.

use std::path::{Component, Path};

use document::Project;
use ir::spec::Origin;

use crate::library::read_text;

/// Adds the dialects of the file to the project.
pub(super) fn load(project: &mut Project, path: &Path) -> Result<(), String> {
    let text = read_text(path).map_err(|error| format!("{}: cannot read it: {error}", path.display()))?;
    let mut dialects = document::read_irdl(&project.toolkit, &text);
    if dialects.is_empty() {
        return Err(format!("{}: it has no 'irdl.dialect' that can be read", path.display()));
    }
    let origin = Origin { file: path.display().to_string(), line: 1, column: 1, ..Origin::default() };
    dialects.iter_mut().for_each(|dialect| dialect.origin = Some(origin.clone()));
    project.toolkit = project.toolkit.clone().with_irdl(dialects);
    Ok(())
}

/// `%S/name`, or just a relative name, in a RUN line of `test`. Any other path is of another machine or a build.
pub(super) fn read_beside(test: &Path, name: &str) -> Option<String> {
    let name = Path::new(["%S/", "%p/"].iter().find_map(|folder| name.strip_prefix(folder)).unwrap_or(name));
    let is_relative = !name.components().any(|part| matches!(part, Component::Prefix(_) | Component::RootDir));
    read_text(&test.parent().filter(|_| is_relative)?.join(name)).ok()
}
