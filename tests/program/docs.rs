//! The manual against the files that it links to, and the source that it quotes.

use std::fs;
use std::path::{Path, PathBuf};

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn files_in(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_in(&path, ending));
        } else if path.extension().is_some_and(|extension| extension == ending) {
            files.push(path);
        }
    }
    files
}

fn pages() -> Vec<PathBuf> {
    [vec![PathBuf::from("README.md")], files_in(Path::new("docs"), "md")].concat()
}

/// A page without its fenced code, in which `#` begins no heading.
fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn without_blanks(text: &str) -> String {
    text.split_whitespace().collect()
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut checked = 0;
    for page in pages() {
        let text = prose(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: no file for {link}", page.display());
            let has_anchor = anchor.is_empty() || anchors(&target).contains(&anchor.to_owned());
            assert!(has_anchor, "{}: no heading for {link}", page.display());
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn every_page_that_the_source_cites_exists() {
    let mut checked = 0;
    for file in files_in(Path::new("src"), "rs") {
        for rest in read(&file).split("docs/").skip(1) {
            let Some((name, _)) = rest.lines().next().and_then(|line| line.split_once(".md"))
            else {
                continue;
            };
            let page = format!("docs/{name}.md");
            assert!(Path::new(&page).exists(), "{} cites {page}", file.display());
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn the_quoted_rust_is_the_engines_own_code() {
    let files = files_in(Path::new("src"), "rs");
    let source: String = files.iter().map(|file| without_blanks(&read(file))).collect();
    let mut checked = 0;
    for page in pages() {
        for rest in read(&page).split("```rust").skip(1) {
            let (example, _) = rest.split_once("```").unwrap();
            let is_ours = source.contains(&without_blanks(example));
            assert!(is_ours, "{} quotes what is not in src/: {example}", page.display());
            checked += 1;
        }
    }
    assert!(checked > 0);
}
