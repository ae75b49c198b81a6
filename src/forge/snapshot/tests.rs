use std::fs;
use std::process::Command;

use super::*;
use crate::forge::Scratch;

fn git(scratch: &Scratch, arguments: &str) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]);
    git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    let output = git.args(arguments.split(' ')).current_dir(&scratch.0).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

/// A repository with one commit.
fn repository(test: &str) -> Scratch {
    let scratch = Scratch::new(test);
    for path in ["src/personality/mod.rs", "src/forge/codegen.rs", "src/search/node.rs"] {
        scratch.write(path, "old\n");
    }
    scratch.write("src/lab/mod.rs", "old\n");
    scratch.write("personalities/mine.toml", "");
    scratch.write("Cargo.toml", "package.name = 'darkswitch'\n");
    ["init", "add .", "commit -m First", "tag -a -m One v1"]
        .iter()
        .for_each(|line| git(&scratch, line));
    scratch
}

#[test]
#[ignore = "needs git"]
fn the_diff_leads_from_the_commit_to_the_working_tree() {
    let scratch = repository("diff");
    assert_eq!(tree::enclosing_checkout(&scratch.0.join("src/lab")), Some(&*scratch.0));
    let read = || Snapshot::working_tree(&scratch.0).unwrap();
    let index = fs::read(scratch.0.join(".git/index")).unwrap();
    scratch.write("src/lab/mod.rs", "new\n");
    scratch.write("src/search/node.rs~", "new\n");
    let clean = read();
    assert!(!clean.commit().unwrap().is_dirty());

    scratch.write("src/search/node.rs", "new\n");
    scratch.write("src/search/untracked.rs", "new\n");
    fs::remove_file(scratch.0.join("personalities/mine.toml")).unwrap();
    let dirty = read();
    let head = Snapshot::revision(&scratch.0, "HEAD").unwrap();
    let commit = dirty.commit().unwrap();
    assert!(commit.is_dirty() && dirty.source.fingerprint() != clean.source.fingerprint());
    assert!(head.source == clean.source && head.shipped == clean.shipped);
    assert_eq!(head.commit(), clean.commit());
    assert_eq!(fs::read(scratch.0.join(".git/index")).unwrap(), index);

    ["reset --hard", "clean -f"].iter().for_each(|line| git(&scratch, line));
    scratch.write("patch", &commit.diff);
    git(&scratch, "apply patch");
    assert!(read().source == dirty.source && read().shipped.is_empty());
}

#[test]
#[ignore = "needs git"]
fn a_revision_is_text_and_never_an_option() {
    let scratch = repository("revisions");
    let head = git::resolve(&scratch.0, "HEAD").unwrap();
    for name in ["@", "v1", ":/First", "HEAD@{0}", &head[..8]] {
        assert_eq!(git::resolve(&scratch.0, name).as_ref(), Ok(&head), "{name}");
    }
    for name in ["", "--all", "--output=x", "HEAD~1", "HEAD:src", "HEAD\nHEAD", "v1..HEAD"] {
        let error = git::resolve(&scratch.0, name).unwrap_err();
        assert!(error.contains("names no commit"), "{name}: {error}");
    }
}
