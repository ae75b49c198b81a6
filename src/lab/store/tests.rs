use super::folder::LOCK_FILE;
use super::*;

/// A folder that does not exist yet, and goes when this does.
pub struct Scratch(pub PathBuf);

impl Scratch {
    pub fn new(name: &str) -> Self {
        Self(std::env::temp_dir().join(format!("darkswitch-run-{name}-{}", std::process::id())))
    }

    fn open(&self, keys: &str) -> Result<Folder, String> {
        let pairs = keys.lines().filter_map(|line| line.split_once(" = "));
        let record = pairs.fold(Record::default(), |record, (key, value)| record.bare(key, value));
        Folder::open(&self.0, &Identity::new(Kind::TUNING, record)?)
    }

    /// Opens the folder with a lock that no child process of another test can keep alive.
    fn unlocked(&self, keys: &str) -> Folder {
        let folder = self.open(keys).unwrap();
        folder._lock.unlock().unwrap();
        folder
    }

    fn refusal(&self, keys: &str) -> String {
        let _ = fs::remove_file(self.0.join(LOCK_FILE));
        self.open(keys).err().unwrap()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

#[test]
fn a_log_resumes_without_its_torn_record() {
    let scratch = Scratch::new("torn");
    let folder = scratch.unlocked("");
    let path = folder.save("log", b"\xef\xbb\xbffirst\r\n\nsecond\nthi\0\0").unwrap();
    let refusal = folder.line_log("log", |line| match line.text {
        "first" => Ok(()),
        _ => Err("damaged".into()),
    });
    assert!(refusal.err().unwrap().ends_with("log: line 3: damaged"));
    assert!(fs::read(&path).unwrap().ends_with(b"\0"));

    let mut seen = Vec::new();
    let note = |line: Line| {
        seen.push(format!("{} {}", line.offset, line.text));
        Ok(())
    };
    folder.line_log("log", note).unwrap().append("third\n").unwrap();
    assert_eq!(seen, ["0 first", "11 second"]);
    assert!(fs::read(&path).unwrap().ends_with(b"second\nthird\n"));
    folder.log("log", 1).unwrap().append([0, 255]).unwrap();
    assert_eq!(fs::read(&path).unwrap(), [0xef, 0, 255]);
}

#[test]
fn a_folder_tells_its_kind_and_whether_it_is_in_use() {
    let scratch = Scratch::new("busy");
    assert_eq!((Kind::of(&scratch.0), is_in_use(&scratch.0)), (None, false));
    let folder = scratch.open("").unwrap();
    assert_eq!((Kind::of(&scratch.0), is_in_use(&scratch.0)), (Some(Kind::TUNING), true));
    assert!(scratch.open("").err().unwrap().contains("in use by another tune command"));
    assert!(Folder::lock(&scratch.0, Kind::SUITE).err().unwrap().contains("a run of `tune`"));
    folder._lock.unlock().unwrap();
    assert!(!is_in_use(&scratch.0));
}

#[test]
fn a_different_newer_or_unknown_run_is_refused_by_name() {
    let scratch = Scratch::new("refused");
    let keys = "seed = 1\nkeys = ['a', 'b']\nengine_source = 'old'\n";
    let folder = scratch.unlocked(keys);
    scratch.unlocked("# The same run.\nengine_source = \"old\"\nkeys = ['a', 'b',]\nseed = 1");
    for (old, new, complaint) in [
        ("1", "2", "seed was 1, and is now 2"),
        (", 'b'", "", "keys.2 was b, and is now not set"),
        ("old", "new", "source has changed"),
    ] {
        assert!(scratch.refusal(&keys.replace(old, new)).contains(complaint), "{complaint}");
    }
    let identity = folder.save("tune.toml", b"format = 2").unwrap();
    assert!(scratch.refusal(keys).contains("format 2 needs another release"));
    fs::rename(identity, scratch.0.join("journal.txt")).unwrap();
    assert!(scratch.refusal(keys).contains("it has journal.txt, but no tune.toml"));
}

#[test]
fn a_folder_with_a_users_file_of_a_name_that_the_run_writes_is_refused_untouched() {
    for name in ["origin.toml", "kept", "tuned.toml"] {
        let scratch = Scratch::new("foreign");
        save(&scratch.0.join(name), b"mine").unwrap();
        assert!(scratch.open("").err().unwrap().contains(&format!("it has {name}")));
        assert_eq!(fs::read_dir(&scratch.0).unwrap().count(), 1);
    }
}

#[test]
fn a_result_replaces_its_own_earlier_version_and_never_an_edit() {
    let scratch = Scratch::new("published");
    let folder = scratch.unlocked("");
    let publish = |text: &str| folder.publish(&[("a.toml", text.into()), ("b.txt", text.into())]);
    assert_eq!(publish("first").unwrap(), scratch.0);
    assert_eq!(publish("second").unwrap(), scratch.0);
    fs::write(scratch.0.join("b.txt"), "edited").unwrap();
    assert_eq!(publish("third").unwrap(), scratch.0.join("result-2"));
    assert_eq!(publish("fourth").unwrap(), scratch.0.join("result-2"));
    let texts = ["a.toml", "b.txt", "result-2/a.toml"].map(|name| fs::read(scratch.0.join(name)));
    assert_eq!(texts.map(Result::unwrap), [&b"second"[..], b"edited", b"fourth"]);
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    use crate::lab::output::{Document, Form};
    let scratch = Scratch::new("output");
    let page = Document::titled("One", "").render(Form::Html);
    let claim = |name: &str, kind| OutputFile::claim(&scratch.0.join(name), kind, None);
    for (name, text) in [("ours", &*page), ("empty", ""), ("theirs.html", "<!doctype html>\n")] {
        save(&scratch.0.join(name), text.as_bytes()).unwrap();
    }
    for name in ["ours", "empty", "new.html"] {
        claim(name, FileKind::Page).unwrap().write(page.as_bytes()).unwrap();
    }
    for (name, kind, complaint) in [
        ("theirs.html", FileKind::Page, "is no page that darkswitch wrote"),
        ("ours", FileKind::Plot, "is no plot"),
        ("ours", FileKind::Engine, "is no engine"),
        ("ours", FileKind::Games, "exists already"),
        ("absent/new.html", FileKind::Page, "cannot write"),
        ("", FileKind::Page, "it is a folder"),
    ] {
        assert!(claim(name, kind).unwrap_err().contains(complaint), "{name}");
    }
    let late = claim("late.html", FileKind::Page).unwrap();
    fs::write(late.path(), "written during the work").unwrap();
    assert!(late.write(page.as_bytes()).is_err());

    let run = scratch.0.join("run");
    assert!(OutputFile::claim(&run.join("page.html"), FileKind::Page, Some(&run)).is_ok());
    for (name, is_allowed) in [("run/page.html", true), ("run/pairs.txt", false), ("a.PGN", false)]
    {
        assert_eq!(
            FileKind::Page.check_name(&scratch.0.join(name), Some(&run)).is_ok(),
            is_allowed
        );
    }
}
