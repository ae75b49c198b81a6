//! The library as a cargo workspace with one crate for each module of `src/`, so that an edit
//! recompiles only its own module and those that use it.

use std::collections::{BTreeMap, BTreeSet};

use super::source::{self, CargoManifest};
use super::{Files, Result, Source};
use crate::personality::Fingerprint;

/// `#[inline]` and one codegen unit do the work of LTO in a fraction of its time. Symbols stay, so
/// that a profiler can name functions and anyone can see which heuristics are absent.
const PROFILE: &str = r#"
[profile.engine]
inherits = "release"
opt-level = 3
codegen-units = 1
lto = "off"
panic = "abort"
debug = false
strip = "debuginfo"
incremental = false
debug-assertions = false
overflow-checks = false
"#;

/// No search runs the object code of these modules: what it needs of them is generic or inlined,
/// and is compiled with the engine. They are large, so they are compiled for speed of compiling.
const COLD: [&str; 2] = ["personality", "uci"];
const COLD_PROFILE: &str = "opt-level = 1\nincremental = true\ncodegen-units = 16\n";

/// The package of the engines' binaries. Its library only gathers the other crates.
pub(super) const ROOT_PACKAGE: &str = "forged-binaries";

/// The module of the library that no engine uses.
const FORGE: &str = "forge";

pub(super) struct Package {
    /// A hash of all of `files`.
    pub id: Fingerprint,
    pub files: Files,
    /// A variable for each crate, whose value changes with the crate's source. The crate reads it,
    /// so that cargo notices an edit whatever the files' dates say.
    pub variables: Vec<(String, String)>,
}

/// One crate: a module, or several that use each other.
#[derive(Debug, PartialEq)]
struct Crate<'a> {
    modules: BTreeSet<&'a str>,
    /// The modules of other parts that it uses, directly or not.
    uses: BTreeSet<&'a str>,
}

impl Crate<'_> {
    fn name(&self) -> String {
        format!("part_{}", Vec::from_iter(self.modules.iter().copied()).join("_"))
    }
}

impl Package {
    pub fn new(source: Source, features: &[&str]) -> Result<Self> {
        let manifest = source.manifest()?;
        let declared = source.features()?;
        if let Some(lacking) = features.iter().find(|name| !declared.contains(&name.to_string())) {
            return Err(format!("this version of the engine has no feature `{lacking}`"));
        }
        let root = source.get("src/lib.rs").ok_or("the engine's source has no src/lib.rs")?;
        let root = String::from_utf8_lossy(root);
        let modules: BTreeSet<_> =
            root.lines().filter_map(declared_module).filter(|name| *name != FORGE).collect();
        let parts = split(source, &modules);
        let crates = Crates { manifest, root: &root, parts: &parts };

        let mut files = Files::new();
        let mut variables = Vec::new();
        let whole = Crate { modules: BTreeSet::new(), uses: modules };
        let mut workspace = crates.manifest(&whole, ROOT_PACKAGE, "parts/");
        workspace += "\n[lib]\nname = \"darkswitch\"\n\n[workspace]\n";
        workspace += PROFILE;
        for part in &parts {
            let name = part.name();
            let own = part.modules.iter().flat_map(|module| files_of(source, module));
            let own: Files = own.map(|(path, bytes)| (path.into(), publish(path, bytes))).collect();
            let variable = format!("DARKSWITCH_{}", name.to_uppercase());
            let root = crates.root(part) + &format!("const _: &str = env!({variable:?});\n");
            let version = source::cache_key(Fingerprint::EMPTY.with(&root), &own);
            variables.push((variable, version.to_string()));

            // Every crate has the library's name, and so have the symbols that a profiler shows.
            let manifest = crates.manifest(part, &name, "../")
                + &format!("\n[lib]\nname = \"darkswitch\"\npath = \"../../src/{name}.rs\"\n")
                + &feature_section(features, &own);
            if part.modules.iter().all(|module| COLD.contains(module)) {
                workspace += &format!("\n[profile.engine.package.{name}]\n{COLD_PROFILE}");
            }
            files.push((format!("parts/{name}/Cargo.toml"), manifest.into()));
            files.push((format!("src/{name}.rs"), root.into()));
            files.extend(own);
        }
        files.push(("Cargo.toml".into(), workspace.into()));
        files.push(("src/lib.rs".into(), crates.root(&whole).into()));
        files.extend(source.get("Cargo.lock").map(|lock| ("Cargo.lock".into(), lock.into())));
        Ok(Self { id: source::cache_key(Fingerprint::EMPTY, &files), files, variables })
    }

    /// The compiler's `log`, with each file at its path in the checkout.
    pub fn with_plain_paths(&self, log: String) -> String {
        let folders = self.files.iter().filter_map(|(path, _)| path.strip_suffix("/Cargo.toml"));
        folders.fold(log, |log, folder| log.replace(&format!("{folder}/../../"), ""))
    }
}

struct Crates<'a> {
    manifest: CargoManifest,
    /// The text of `src/lib.rs`.
    root: &'a str,
    parts: &'a [Crate<'a>],
}

impl Crates<'_> {
    fn owner(&self, module: &str) -> String {
        let part = self.parts.iter().find(|part| part.modules.contains(module));
        part.expect("every module is in a part").name()
    }

    /// `src/lib.rs` as `part` sees it: the modules that it uses come from their crates.
    fn root(&self, part: &Crate) -> String {
        let rewrite = |line: &str| match declared_module(line) {
            None => format!("{line}\n"),
            Some(name) if part.modules.contains(name) => format!("pub mod {name};\n"),
            Some(name) if part.uses.contains(name) => {
                format!("pub use {}::{name};\n", self.owner(name))
            }
            // It takes any attribute that stood above the module.
            Some(_) => "const _: () = ();\n".to_owned(),
        };
        self.root.lines().map(rewrite).collect()
    }

    /// The crate's `Cargo.toml`. `parts` is the path to the other crates.
    fn manifest(&self, part: &Crate, name: &str, parts: &str) -> String {
        let mut text = self.manifest.for_part(name);
        // Cargo tells crates of one name apart only if they are given a `package`.
        for owner in BTreeSet::from_iter(part.uses.iter().map(|module| self.owner(module))) {
            text += &format!("{owner} = {{ package = \"{owner}\", path = \"{parts}{owner}\" }}\n");
        }
        text
    }
}

/// Turns on those of `features` that the files mention. Other crates serve with and without them.
fn feature_section(features: &[&str], files: &Files) -> String {
    let is_mentioned = |name: &&&str| {
        let literal = format!("{name:?}");
        files.iter().any(|(_, bytes)| String::from_utf8_lossy(bytes).contains(&literal))
    };
    let mentioned: Vec<_> = features.iter().filter(is_mentioned).collect();
    let declarations: String = mentioned.iter().map(|name| format!("{name} = []\n")).collect();
    format!("\n[features]\ndefault = {mentioned:?}\n{declarations}")
}

fn declared_module(line: &str) -> Option<&str> {
    let words: Vec<_> = line.split_once(';')?.0.split_whitespace().collect();
    match words[..] {
        ["mod", name] | ["pub" | "pub(crate)", "mod", name] => Some(name),
        _ => None,
    }
}

fn files_of<'a>(source: Source<'a>, module: &str) -> Vec<(&'a str, &'a [u8])> {
    source.within(&[&format!("src/{module}/"), &format!("src/{module}.rs")])
}

/// What is visible to the whole library must be visible to all its crates. Columns stay in place.
fn publish(path: &str, bytes: &[u8]) -> Vec<u8> {
    match str::from_utf8(bytes) {
        Ok(text) if path.ends_with(".rs") => text.replace("pub(crate)", "pub       ").into(),
        _ => bytes.into(),
    }
}

fn split<'a>(source: Source, modules: &BTreeSet<&'a str>) -> Vec<Crate<'a>> {
    let directly = |module: &&'a str| {
        let mut used = BTreeSet::from([*module]);
        for (_, bytes) in files_of(source, module) {
            let text = String::from_utf8_lossy(bytes);
            used.extend(named_modules(&text).iter().filter_map(|name| modules.get(&name[..])));
        }
        (*module, used)
    };
    let mut reach: BTreeMap<_, _> = modules.iter().map(directly).collect();
    for via in modules {
        let onward = reach[via].clone();
        reach.values_mut().filter(|used| used.contains(via)).for_each(|used| used.extend(&onward));
    }
    let part = |module: &&'a str| {
        let (modules, uses) =
            reach[module].iter().partition(|other| reach[**other].contains(module));
        Some(Crate { modules, uses }).filter(|part| part.modules.first() == Some(module))
    };
    modules.iter().filter_map(part).collect()
}

/// The first name of each path that begins with `crate::`, outside comments and the file's tests.
fn named_modules(text: &str) -> Vec<String> {
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    let is_boundary = |next: char| !next.is_alphanumeric() && next != '_';
    let names = code.split("crate::").skip(1).flat_map(|path| {
        let (text, count) = match path.strip_prefix('{') {
            Some(group) => (group.split(';').next().unwrap_or_default(), usize::MAX),
            None => (path, 1),
        };
        text.split(is_boundary).take(count)
    });
    names.map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn package(changed: &str, features: &[&str]) -> Package {
        let edit = |&(path, bytes): &(&'static str, &'static [u8])| {
            (path, if path == changed { &b"// edited"[..] } else { bytes })
        };
        Package::new(Source(&Vec::from_iter(Source::embedded().0.iter().map(edit))), features)
            .unwrap()
    }

    #[test]
    fn an_edit_to_the_search_changes_only_its_own_crate() {
        let before = package("", &[]);
        let after = package("src/search/node.rs", &[]);
        let changed =
            after.variables.iter().filter(|variable| !before.variables.contains(variable));
        assert_eq!(Vec::from_iter(changed.map(|(name, _)| name)), ["DARKSWITCH_PART_SEARCH"]);
        assert_ne!(before.id, after.id);
        assert_eq!(before.id, package("src/forge/cache.rs", &[]).id);
    }

    #[test]
    fn a_feature_reaches_only_the_crates_that_mention_it() {
        let plain = package("", &[]);
        let stats = package("", &["stats"]);
        let differs = |path: &str| {
            stats.files.iter().any(|file| file.0 == path && !plain.files.contains(file))
        };
        assert!(differs("parts/part_search/Cargo.toml") && !differs("parts/part_chess/Cargo.toml"));
        let lacking = Package::new(Source::embedded(), &["absent"]).err().unwrap();
        assert!(lacking.contains("no feature `absent`"));
    }

    #[test]
    fn modules_that_use_each_other_share_a_crate() {
        let source = Source(&[
            ("src/a.rs", b"/// See [`crate::d`].\n#[cfg(test)]\nmod tests {\nuse crate::b;"),
            ("src/b/mod.rs", b"use crate::{\n    a::A,\n    c,\n};"),
            ("src/c/deep/er.rs", b"fn f() { crate::b::g() }"),
            ("src/d.rs", b"use crate::c::C;"),
        ]);
        let parts = split(source, &BTreeSet::from(["a", "b", "c", "d"]));
        let shown = parts.iter().map(|part| format!("{} {:?}", part.name(), part.uses));
        let expected = ["part_a {}", r#"part_b_c {"a"}"#, r#"part_d {"a", "b", "c"}"#];
        assert_eq!(Vec::from_iter(shown), expected);
    }

    #[test]
    fn a_packaged_manifest_forges_like_the_original() {
        let forged = |text: &str| {
            let files = [("Cargo.toml", text.as_bytes()), ("src/lib.rs", b"")];
            Package::new(Source(&files), &[]).unwrap().files
        };
        let original = forged("[dependencies]\narrayvec = '0.7'");
        assert!(String::from_utf8_lossy(&original[0].1).contains("arrayvec = \"0.7\""));
        assert_eq!(forged("[dependencies.arrayvec]\nversion = '0.7'"), original);
    }
}
