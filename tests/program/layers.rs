//! No folder of the program imports from one above it.

use std::fs;
use std::path::Path;

/// Each folder, with what its code must not name.
const FORBIDDEN: [(&str, &[&str]); 7] = [
    (
        "lab/output",
        &["lab::store", "lab::games", "lab::experiments", "lab::learning", "lab::study", "cli::"],
    ),
    ("lab/store", &["lab::games", "lab::experiments", "lab::learning", "lab::study", "cli::"]),
    ("lab/games", &["lab::experiments", "lab::learning", "lab::study", "cli::"]),
    ("lab/experiments", &["lab::learning", "lab::study", "cli::"]),
    ("lab/learning", &["lab::experiments", "lab::study", "cli::"]),
    ("lab/study", &["lab::experiments", "lab::learning", "cli::"]),
    ("cli/driver", &["commands::", "lab::experiments", "lab::learning", "lab::study"]),
];

fn check(path: &Path, forbidden: &[&str]) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| check(&entry.unwrap().path(), forbidden));
    } else {
        let text = fs::read_to_string(path).unwrap();
        // These two spellings would hide a folder's name from this test.
        for name in forbidden.iter().chain(&["lab::{", "super::super::super::"]) {
            assert!(!text.contains(name), "{} names {name}", path.display());
        }
    }
}

#[test]
fn no_import_runs_upward() {
    for (folder, forbidden) in FORBIDDEN {
        check(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder), forbidden);
    }
}
