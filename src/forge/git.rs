//! What git knows of a checkout. Only commands that write nothing are used, not even the index.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use super::{Files, Result, tree};
use crate::personality::one_line;

/// Where a source stands in the history of its checkout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    /// The commit's whole hash.
    pub id: String,
    /// The patch from the commit to the source, for `git apply`. It covers the engine and the
    /// shipped personalities, new files included.
    pub diff: String,
}

impl Commit {
    pub fn is_dirty(&self) -> bool {
        !self.diff.is_empty()
    }

    pub fn short_id(&self) -> &str {
        self.id.get(..10).unwrap_or(&self.id)
    }
}

/// A file of a commit.
struct Blob {
    id: String,
    size: u64,
    path: String,
}

fn command(checkout: &Path, arguments: &[&str]) -> Command {
    let mut git = Command::new("git");
    git.current_dir(checkout).args(["--no-optional-locks", "--literal-pathspecs"]).args(arguments);
    // In a hook, these would name a repository whatever the directory.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    git
}

/// The output of git for `input`.
fn git(checkout: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>> {
    let mut command = command(checkout, arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let output = command.spawn().and_then(|mut child| {
        let mut stdin = child.stdin.take().expect("stdin is piped");
        std::thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output()
        })
    });
    let output = output.map_err(|error| format!("cannot run git: {error}"))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(format!("git says: {}", one_line(String::from_utf8_lossy(&output.stderr).trim())))
}

/// The id of the commit that `revision` names. It goes to git as input, never as an argument.
pub fn resolve(checkout: &Path, revision: &str) -> Result<String> {
    let unknown = || format!("`{}` names no commit in {}", one_line(revision), checkout.display());
    let look_up = |name: &str| {
        let id = git(checkout, &["cat-file", "--batch-check=%(objectname)"], &format!("{name}\n"))?;
        let id = String::from_utf8_lossy(&id).trim().to_owned();
        let is_id = !id.is_empty() && id.bytes().all(|digit| digit.is_ascii_hexdigit());
        if is_id { Ok(id) } else { Err(unknown()) }
    };
    if revision.contains(char::is_control) {
        return Err(unknown());
    }
    // In two steps, because `:/text` would take the suffix for more text.
    look_up(&format!("{}^{{commit}}", look_up(revision)?))
}

/// The regular files of `commit` below `checkout`, which may be a folder within its repository.
fn blobs(checkout: &Path, commit: &str) -> Result<Vec<Blob>> {
    let listing = git(checkout, &["ls-tree", "-r", "-l", "-z", commit], "")?;
    let blob = |line: &str| {
        let (fields, path) = line.split_once('\t')?;
        let is_inside = path.split('/').all(|part| !matches!(part, "" | ".."));
        match fields.split_whitespace().collect::<Vec<_>>()[..] {
            ["100644" | "100755", _, id, size] if is_inside => {
                Some(Blob { id: id.to_owned(), size: size.parse().ok()?, path: path.to_owned() })
            }
            _ => None,
        }
    };
    Ok(String::from_utf8_lossy(&listing).split('\0').filter_map(blob).collect())
}

/// The files of `commit` that are `wanted`, given their path and size, sorted.
pub(super) fn read(
    checkout: &Path,
    commit: &str,
    wanted: &dyn Fn(&str, u64) -> bool,
) -> Result<Files> {
    let mut blobs = blobs(checkout, commit)?;
    blobs.retain(|blob| wanted(&blob.path, blob.size));
    let ids: String = blobs.iter().map(|blob| format!("{}\n", blob.id)).collect();
    let output = git(checkout, &["cat-file", "--batch=%(objectname)"], &ids)?;
    let mut rest = &output[..];
    let mut files = Files::new();
    for Blob { id, size, path } in blobs {
        let body = rest.strip_prefix(format!("{id}\n").as_bytes());
        let split = body.and_then(|body| body.split_at_checked(size as usize + 1));
        let (bytes, after) = split.ok_or_else(|| format!("git cannot read {path} at {commit}"))?;
        files.push((path, bytes[..bytes.len() - 1].to_vec()));
        rest = after;
    }
    files.sort();
    Ok(files)
}

/// `HEAD`, and how the working tree differs from it. `paths` are the tree's files that count.
/// A checkout that git does not track has none.
pub(super) fn head(checkout: &Path, paths: &[String]) -> Option<Commit> {
    let id = resolve(checkout, "HEAD").ok()?;
    let mut blobs = blobs(checkout, &id).ok()?;
    blobs.retain(|blob| tree::belongs(&blob.path, blob.size));
    if blobs.is_empty() {
        return None;
    }
    let form = ["--binary", "--no-color", "--no-ext-diff", "--src-prefix=a/", "--dst-prefix=b/"];
    let mut arguments = [&["diff-index", "--relative"], &form[..], &[&id, "--"]].concat();
    arguments.extend(blobs.iter().map(|blob| &blob.path[..]));
    let mut diff = git(checkout, &arguments, "").ok()?;
    for new in paths.iter().filter(|path| blobs.iter().all(|blob| blob.path != **path)) {
        // This form of `diff` reports a difference as a failure.
        let arguments = [&["diff", "--no-index"], &form[..], &["--", "/dev/null", new]].concat();
        diff.extend(command(checkout, &arguments).output().ok()?.stdout);
    }
    Some(Commit { id, diff: String::from_utf8_lossy(&diff).into_owned() })
}
