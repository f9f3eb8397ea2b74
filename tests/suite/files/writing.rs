use std::fs;

use plutus_test::files::save_utxos;

use super::{assert_refused, file};

#[test]
fn saving_makes_the_folder_and_leaves_only_the_file() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("out");
    save_utxos(folder.join("utxos.json"), &[]).unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let ordinary = root.path().join("ordinary");
    fs::write(&ordinary, "").unwrap();
    let permissions = |path| fs::metadata(path).unwrap().permissions();
    assert_eq!(
        permissions(folder.join("utxos.json")),
        permissions(ordinary)
    );
}

#[test]
fn a_failure_names_the_file() {
    let not_a_folder = file("");
    assert_refused(
        save_utxos(not_a_folder.path().join("a.json"), &[]),
        "a.json: cannot write it",
    );
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let root = tempfile::tempdir().unwrap();
    let (target, link) = (root.path().join("target"), root.path().join("link"));
    fs::write(&target, "old").unwrap();
    fs::set_permissions(&target, PermissionsExt::from_mode(0o640)).unwrap();
    symlink(&target, &link).unwrap();
    save_utxos(&link, &[]).unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&target).unwrap(), "{\n}\n");
    assert_eq!(
        fs::metadata(&target).unwrap().permissions().mode() & 0o777,
        0o640
    );
}
