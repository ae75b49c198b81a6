use super::*;

/// A folder that does not exist yet, and goes when this does.
struct Scratch(PathBuf);

impl Scratch {
    fn new(name: &str) -> Self {
        Self(std::env::temp_dir().join(format!("darkswitch-run-{name}-{}", std::process::id())))
    }

    fn open(&self, keys: &str) -> Result<Folder, String> {
        Folder::open(&self.0, &Identity::new(Kind::Tuning, keys)?, &["log"])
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
    assert_eq!((Kind::of(&scratch.0), is_in_use(&scratch.0)), (Some(Kind::Tuning), true));
    assert!(scratch.open("").err().unwrap().contains("in use by another tune command"));
    assert!(Folder::lock(&scratch.0, Kind::Suite).err().unwrap().contains("a run of `tune`"));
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
    fs::rename(identity, scratch.0.join("log")).unwrap();
    assert!(scratch.refusal(keys).contains("it has log, but no tune.toml"));
}
