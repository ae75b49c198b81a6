//! A personality written so that it means the same in any folder and in any later release.

use std::sync::Arc;

use super::network::Shape;
use super::settings::{KING_BUCKETS, NETWORK, WEIGHTS};
use super::{Attachment, Error, Fingerprint, Key, Settings, Value, check, network};

/// The names of the attachments beside a standalone file.
pub const WEIGHTS_FILE: &str = "weights.txt";
pub const NETWORK_FILE: &str = "network.bin";

/// The shipped attachments that stored files may name, with the fingerprints of their contents.
/// None may ever change or go: better weights or a better network get a new name and a new row.
const FROZEN: &[(&str, u64)] = &[
    ("shipped:networks/flagship-1.bin", 0xe402_a1a0_f536_b002),
    ("shipped:networks/flagship-2.bin", 0xbb6c_1abd_37dd_7a72),
    ("shipped:networks/flagship-3.bin", 0x2173_39fd_7bdb_e3f3),
    ("shipped:networks/flagship-4.bin", 0x2968_78d4_ee6c_d5c1),
    ("shipped:networks/flagship-5.bin", 0x452f_9ea1_5d7d_abdf),
    ("shipped:weights/classical.txt", 0x11d2_603a_ccdc_67ff),
    ("shipped:weights/flagship.txt", 0x7641_eb87_3586_186d),
];

pub struct Standalone {
    /// Every key that has an effect, and no `extends`.
    pub toml: String,
    /// The names and bytes of the files that must lie beside the TOML.
    pub files: Vec<(&'static str, Vec<u8>)>,
}

impl Settings {
    /// Files that read back to the same hash, wherever they are put.
    pub fn standalone(&self) -> Standalone {
        let mut local = self.clone();
        let mut files = Vec::new();
        for (key, name) in [(WEIGHTS, WEIGHTS_FILE), (NETWORK, NETWORK_FILE)] {
            if let Some(file) = self.file(key).filter(|file| !is_frozen(file)) {
                local.attach(key, Attachment { path: name.into(), bytes: file.bytes });
                files.push((name, file.bytes.to_vec()));
            }
        }
        Standalone { toml: local.to_toml(), files }
    }

    /// These settings with other weights, given as the text of a weights file.
    pub fn with_weights(&self, text: &str) -> Result<Self, Error> {
        let text = check::weights_text(WEIGHTS_FILE, text.as_bytes()).map_err(Error::new)?;
        let mut changed = self.clone();
        changed.attach(WEIGHTS, Attachment::new(WEIGHTS_FILE.into(), text.as_bytes()));
        Ok(changed)
    }

    /// These settings with another network, turned on. `eval.kind` stays as it is.
    pub fn with_network(&self, bytes: &[u8], shape: Shape, scale: i32) -> Result<Self, Error> {
        let Shape { hidden, mirrored, king_buckets, output_buckets } = shape;
        let mut changed = self.clone();
        changed.attach(NETWORK, Attachment::new(NETWORK_FILE.into(), bytes));
        changed.set("network.enabled", "true")?;
        changed.set("network.hidden", &hidden.to_string())?;
        changed.set("network.mirrored", &mirrored.to_string())?;
        changed.set(KING_BUCKETS, &king_buckets.to_string())?;
        changed.set("network.output_buckets", &output_buckets.to_string())?;
        changed.set("network.scale", &scale.to_string())?;
        network::settle(&mut changed).map_err(Error::new)?;
        Ok(changed)
    }

    /// These settings with `other`'s values for `keys`. What has no effect here is forgotten, so no
    /// heuristic comes on merely because its need is now met.
    pub fn taking(&self, other: &Self, keys: &[&Key]) -> Result<Self, Error> {
        let mut changed = self.taking_unchecked(other, keys);
        network::settle(&mut changed).map_err(Error::new)?;
        Ok(changed)
    }

    pub(super) fn taking_unchecked(&self, other: &Self, keys: &[&Key]) -> Self {
        let value = |key: &'static Key| {
            let value = if keys.contains(&key) { other } else { self }.value(key);
            (value != key.default).then_some((key.name, value))
        };
        let written = Key::all().filter_map(value).collect();
        Self { written, shipped: other.shipped, ..Self::default() }.named(self.name())
    }

    fn attach(&mut self, key: &'static str, file: Attachment) {
        self.written.insert(key, Value::File(Some(Arc::new(file))));
    }
}

/// The contents count too, since a checkout or an old commit may ship others under the same name.
fn is_frozen(file: &Attachment) -> bool {
    let fingerprint = Fingerprint::EMPTY.with(file.bytes).0;
    file.path.to_str().is_some_and(|path| FROZEN.contains(&(path, fingerprint)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forge::Scratch;
    use crate::personality::{KingBuckets, ShippedFiles};

    /// Reads the files back in a program that ships only what is frozen. Returns their names.
    fn round_trip(settings: &Settings) -> Vec<&'static str> {
        let Standalone { toml, files } = settings.standalone();
        let scratch = Scratch::new("standalone");
        for (name, bytes) in &files {
            scratch.write(name, bytes);
        }
        let attachments = ShippedFiles::embedded().0.iter().filter(|(path, _)| path.contains('/'));
        let shipped = ShippedFiles(attachments.copied().collect::<Vec<_>>().leak());
        let again = shipped.load_path(&scratch.write("p.toml", toml)).unwrap();
        assert_eq!(again.hash(), settings.hash(), "{}", settings.name());
        files.into_iter().map(|(name, _)| name).collect()
    }

    #[test]
    fn frozen_attachments_never_change() {
        for (path, _) in FROZEN {
            let key = if path.ends_with(".bin") { NETWORK } else { WEIGHTS };
            let mut settings = Settings::default();
            settings.set(key, path).unwrap();
            assert!(matches!(&settings.written[key], Value::File(Some(file)) if is_frozen(file)));
        }
    }

    #[test]
    fn shipped_personalities_stand_alone_in_one_file() {
        for name in ["flagship", "attacker", "classical", "darkthought", "los-alamos"] {
            assert!(round_trip(&Settings::shipped(name).unwrap()).is_empty(), "{name}");
        }
    }

    #[test]
    fn other_attachments_go_beside_the_file() {
        let king_buckets = KingBuckets::parse(&"0 1 ".repeat(32)).unwrap();
        let shape = Shape { hidden: 32, mirrored: false, king_buckets, output_buckets: 2 };
        let network = vec![0; shape.file_bytes()];
        let base = Settings::shipped("darkthought").unwrap();
        let tuned = base.with_weights("format = 1\r\n").unwrap();
        let trained = tuned.with_network(&network, shape, 123).unwrap();
        assert_eq!(round_trip(&tuned), [WEIGHTS_FILE]);
        assert_eq!(round_trip(&trained), [WEIGHTS_FILE, NETWORK_FILE]);
        assert_eq!(Shape::of(&trained), shape);
        assert_eq!(trained.values().network.scale, 123);
        assert!(base.with_weights("nonsense").is_err());
        assert!(base.with_network(&network[64..], shape, 123).is_err());

        let edited = ShippedFiles(&[
            ("mine.toml", b"eval.weights = 'weights/classical.txt'"),
            ("weights/classical.txt", b"format = 1\n"),
        ]);
        assert_eq!(round_trip(&edited.load("mine").unwrap()), [WEIGHTS_FILE]);
    }
}
