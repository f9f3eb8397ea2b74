//! The one way in from the disk, and the one way out.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::FileError;
use super::content::text_of;

/// The most bytes that a file may have: 64 MiB.
pub const MAX_FILE_SIZE: u64 = 64 << 20;

/// Reads a file and parses it, adding its path to any error.
pub(crate) fn load<T>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, FileError>,
) -> Result<T, FileError> {
    load_up_to(path, MAX_FILE_SIZE, parse)
}

/// [`load`], for a kind of file with a limit of its own.
pub(crate) fn load_up_to<T>(
    path: &Path,
    limit: u64,
    parse: impl FnOnce(&[u8]) -> Result<T, FileError>,
) -> Result<T, FileError> {
    (read(path, limit).and_then(|bytes| parse(&bytes))).map_err(|error| error.in_file(path))
}

/// A text file in UTF-8, or in UTF-16 with a byte-order mark, without the mark.
pub(crate) fn read_text(path: &Path) -> Result<String, FileError> {
    load(path, |bytes| Ok(text_of(bytes)?.into_owned()))
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = |error: io::Error| match std::env::current_dir() {
        Ok(folder) if path.is_relative() && error.kind() == io::ErrorKind::NotFound => {
            FileError::new(format!("there is no such file in {}", folder.display()))
        }
        _ => FileError::new(format!("cannot read it: {error}")),
    };
    let file = File::open(path).map_err(unreadable)?;
    check_limit(file.metadata().map_err(unreadable)?.len(), limit)?;
    // A pipe states no size, so the read is bounded too.
    let mut bytes = Vec::new();
    (file.take(limit + 1).read_to_end(&mut bytes)).map_err(unreadable)?;
    check_limit(bytes.len() as u64, limit)?;
    Ok(bytes)
}

pub(super) fn check_size(size: u64) -> Result<(), FileError> {
    check_limit(size, MAX_FILE_SIZE)
}

fn check_limit(size: u64, limit: u64) -> Result<(), FileError> {
    if size > limit {
        let limit = limit >> 20;
        return Err(FileError::new(format!(
            "it is larger than the limit of {limit} MiB"
        )));
    }
    Ok(())
}

/// Creates or replaces a file, and its folder if need be. A reader sees the old content or the
/// new, never a part. A replaced file keeps its permissions, and a link to it stays a link.
///
/// # Errors
/// If it cannot be written, which leaves it as it was.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace(path, bytes)
        .map_err(|error| FileError::new(format!("cannot write it: {error}")).in_file(path))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    let target = match &existing {
        Some(old) if old.is_file() => fs::canonicalize(path)?,
        // Renaming would replace a device or a pipe instead of writing to it.
        Some(_) => return fs::write(path, bytes),
        None => std::path::absolute(path)?,
    };
    let folder = target.parent().ok_or(io::ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder)?;
    // `tempfile`'s own way of creating would make the file private to its owner.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    if let Some(old) = existing {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(target)?;
    Ok(())
}
