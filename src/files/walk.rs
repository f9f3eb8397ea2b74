//! Finding files of a kind.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::FileError;

/// `path` if it is a file, or else every file under it whose name ends in one of `suffixes`, in
/// order. It does not go into hidden folders, or follow links to folders.
///
/// # Errors
/// If it or a folder under it cannot be read, or a pipe or a device has such a name.
pub fn find(path: impl AsRef<Path>, suffixes: &[&str]) -> Result<Vec<PathBuf>, FileError> {
    let name = |entry: &DirEntry| entry.file_name().to_string_lossy().into_owned();
    let is_hidden = |entry: &DirEntry| {
        entry.depth() > 0 && entry.file_type().is_dir() && name(entry).starts_with('.')
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(&path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_hidden(entry))
    {
        let entry = entry.map_err(|error| {
            let cause = error
                .io_error()
                .map_or_else(|| error.to_string(), ToString::to_string);
            FileError::new(format!("cannot read it: {cause}"))
                .in_file(error.path().unwrap_or(path.as_ref()))
        })?;
        let is_wanted =
            entry.depth() == 0 || suffixes.iter().any(|suffix| name(&entry).ends_with(suffix));
        if !is_wanted || entry.path().is_dir() {
            continue;
        }
        // Nobody writes to a pipe that was only come across, so reading it would never end.
        if entry.depth() > 0 && entry.path().metadata().is_ok_and(|kind| !kind.is_file()) {
            return Err(FileError::new("it is not an ordinary file").in_file(entry.path()));
        }
        found.push(entry.into_path());
    }
    Ok(found)
}
