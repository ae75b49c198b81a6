//! The shape of a network, and the check of a file against it.

use super::settings::NETWORK;
use super::{EvalKind, Key, Network, Settings, one_line};

/// Own and enemy pieces, of six kinds, on 64 squares.
pub const FEATURES: usize = 768;
/// A hidden layer is a whole number of vectors of this many values.
pub const LANES: usize = 16;
/// Above the size of the largest shape.
pub const MAX_BYTES: usize = 8 << 20;
/// bullet pads its files to a multiple of this, and vector loads are fastest from such addresses.
pub const ALIGNMENT: usize = 64;
/// A hidden value is at most 255, and its product with an output weight must fit in 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 128;

const MIRRORED: &str = "network.mirrored";
const SCALE: &str = "network.scale";
/// The keys that describe a network's file.
pub(super) const SHAPE_KEYS: [&str; 4] =
    ["network.hidden", MIRRORED, "network.output_buckets", SCALE];
const USUAL_SHAPES: &str = "`darkswitch train` puts them in its trained.toml, and bullet's simple \
    example needs mirrored = false and scale = 400, with kind = \"network\" in [eval]";

/// For the bytes of a network that is compiled in.
#[repr(C, align(64))]
pub struct Aligned<T: ?Sized>(pub T);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub hidden: usize,
    pub mirrored: bool,
    pub output_buckets: usize,
}

impl Shape {
    pub fn of(network: Network) -> Self {
        let hidden = network.hidden as usize;
        let output_buckets = network.output_buckets as usize;
        Self { hidden, mirrored: network.mirrored, output_buckets }
    }

    /// Where the hidden biases, the output weights and the output biases begin, counted in weights.
    pub const fn starts(self) -> [usize; 3] {
        let output = (FEATURES + 1) * self.hidden;
        [FEATURES * self.hidden, output, output + 2 * self.hidden * self.output_buckets]
    }

    pub const fn weights(self) -> usize {
        self.starts()[2] + self.output_buckets
    }

    pub const fn file_bytes(self) -> usize {
        (2 * self.weights()).next_multiple_of(ALIGNMENT)
    }

    /// Whether a file of so many bytes has this shape's size, with its padding or without.
    fn fits(self, bytes: usize) -> bool {
        bytes == self.file_bytes() || bytes == 2 * self.weights()
    }

    fn check(self, bytes: &[u8]) -> Result<(), String> {
        let Self { hidden, output_buckets, .. } = self;
        if !self.fits(bytes.len()) {
            return Err(format!(
                "it has {} bytes, but hidden = {hidden} and output_buckets = {output_buckets} take {}{}",
                bytes.len(),
                self.file_bytes(),
                advice(bytes.len()).unwrap_or_default()
            ));
        }
        let [_, output, end] = self.starts();
        let mut weights = bytes.as_chunks().0[output..end].iter().copied().map(i16::from_le_bytes);
        match weights.find(|weight| !(-MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT).contains(weight)) {
            Some(weight) => Err(format!(
                "it has an output weight of {weight}, beyond the limit of {MAX_OUTPUT_WEIGHT} either way"
            )),
            None => Ok(()),
        }
    }
}

/// The end of an error: the keys to write for a file of so many bytes, if any shape fits it.
fn advice(bytes: usize) -> Option<String> {
    let sizes = (LANES..=MAX_BYTES / FEATURES / 2).step_by(LANES);
    let mut shapes = sizes.flat_map(|hidden| {
        (1..=8).map(move |output_buckets| Shape { hidden, output_buckets, mirrored: false })
    });
    let Shape { hidden, output_buckets, .. } = shapes.find(|shape| shape.fits(bytes))?;
    Some(format!(
        "; the size fits hidden = {hidden} and output_buckets = {output_buckets}. Write those in \
         [network], and also `mirrored` and `scale`, which no size tells: {USUAL_SHAPES}"
    ))
}

/// Completes the network's shape once every file has been read, and refuses settings whose network
/// could not be evaluated.
///
/// A network of the same size as the one that it replaces inherits that one's keys. A network of
/// another size inherits none: it must state `mirrored` and `scale`, and the others have defaults.
pub(super) fn settle(settings: &mut Settings) -> Result<(), String> {
    let values = settings.values();
    let shape = Shape::of(values.network);
    if !values.network.enabled {
        return match values.eval.kind {
            EvalKind::Network => Err("eval.kind is network, but [network] is off".to_owned()),
            _ => Ok(()),
        };
    }
    if !shape.hidden.is_multiple_of(LANES) {
        return Err(format!("network.hidden must be a multiple of {LANES}, not {}", shape.hidden));
    }
    let file = settings.file(NETWORK);
    let file = file.ok_or("[network] needs a `file`; `darkswitch train` makes one")?;
    if !shape.fits(file.bytes.len()) && unconfirmed(settings).is_empty() {
        for name in std::mem::take(&mut settings.inherited_shape) {
            settings.written.remove(name);
        }
    }
    let path = one_line(&file.path.to_string_lossy());
    let checked = Shape::of(settings.values().network).check(file.bytes);
    checked.map_err(|why| format!("the network {path} does not fit: {why}"))
}

/// The inherited keys that the size of the network's file cannot confirm, each as `key = value`.
fn unconfirmed(settings: &Settings) -> Vec<String> {
    let inherited =
        [MIRRORED, SCALE].into_iter().filter(|name| settings.inherited_shape.contains(name));
    let spelt = |key: &Key| format!("{} = {}", key.short_name(), settings.value(key));
    inherited.filter_map(Key::find).map(spelt).collect()
}

/// Says which keys were inherited unconfirmed. They cannot be refused: stored files count on them.
pub(super) fn note(settings: &Settings) -> Option<String> {
    let keys = unconfirmed(settings).join(" and ");
    (!keys.is_empty() && settings.network_file().is_some()).then(|| {
        format!(
            "its network takes {keys} from the network that it replaces. State its own: {USUAL_SHAPES}"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::forge::Scratch;
    use crate::personality::Error;

    const SIMPLE: Shape = Shape { hidden: 128, mirrored: false, output_buckets: 1 };

    #[test]
    fn bullets_simple_network_fits_with_or_without_its_padding() {
        assert_eq!(SIMPLE.check(&vec![0; 197_440]), Ok(()));
        assert_eq!(SIMPLE.check(&vec![0; 197_378]), Ok(()));
        assert!(Shape { hidden: 4096, output_buckets: 8, ..SIMPLE }.file_bytes() < MAX_BYTES);
    }

    #[test]
    fn a_file_that_does_not_fit_is_told_what_would() {
        let wider = Shape { hidden: 256, output_buckets: 8, ..SIMPLE };
        let error = SIMPLE.check(&vec![0; wider.file_bytes()]).unwrap_err();
        assert!(error.contains("take 197440; the size fits hidden = 256 and output_buckets = 8"));
        assert!(SIMPLE.check(b"").unwrap_err().ends_with("take 197440"));
        assert!(SIMPLE.check(&vec![1; 197_440]).unwrap_err().contains("output weight of 257"));
    }

    #[test]
    fn the_keys_must_describe_a_network() {
        for (text, expected) in [
            ("[network]", "needs a `file`"),
            ("network.hidden = 100", "a multiple of 16"),
            ("eval.kind = 'network'", "[network] is off"),
            ("network.file = 'Cargo.toml'", "Cargo.toml does not fit"),
        ] {
            let error = Settings::from_text(text).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    const FLAGSHIP: Shape = Shape { hidden: 128, mirrored: true, output_buckets: 8 };

    /// A network of the size of `shape` in place of the flagship's, with these other `keys`: once
    /// from a file, once with the keys in a file that extends that, and once from overrides.
    fn replacing(test: &str, shape: Shape, keys: &[(&str, &str)]) -> [Result<Settings, Error>; 3] {
        let scratch = Scratch::new(test);
        let network = scratch.write("mynet.bin", vec![0; shape.file_bytes()]);
        let own = "extends = 'flagship'\nnetwork.file = 'mynet.bin'\n";
        let lines: String = keys.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        scratch.write("parent.toml", own);
        let base = Settings::from_text("extends = 'flagship'\n[network]").unwrap();
        [
            Settings::load(scratch.write("own.toml", own.to_owned() + &lines)),
            Settings::load(
                scratch.write("child.toml", format!("extends = 'parent.toml'\n{lines}")),
            ),
            base.with_overrides(&[keys, &[(NETWORK, network.to_str().unwrap())]].concat()),
        ]
    }

    fn shape_and_scale(settings: &Settings) -> (Shape, i32) {
        (Shape::of(settings.values().network), settings.values().network.scale)
    }

    #[test]
    fn a_network_of_another_size_inherits_no_shape() {
        let stated = [("network.hidden", "128"), (MIRRORED, "true"), (SCALE, "200")];
        for settings in replacing("own-net", SIMPLE, &stated).map(Result::unwrap) {
            assert_eq!(shape_and_scale(&settings), (Shape { mirrored: true, ..SIMPLE }, 200));
            assert_eq!(note(&settings), None);
        }
        let wide = Shape { hidden: 256, ..SIMPLE };
        for (shape, keys) in [(SIMPLE, &stated[..0]), (SIMPLE, &stated[..2]), (wide, &stated)] {
            for result in replacing("unstated-net", shape, keys) {
                let error = result.unwrap_err().to_string();
                let fit = format!("fits hidden = {} and output_buckets = 1", shape.hidden);
                for part in [&fit, "`mirrored` and `scale`", "mirrored = false and scale = 400"] {
                    assert!(error.contains(part), "{error}");
                }
            }
        }
    }

    #[test]
    fn a_shape_that_the_release_let_a_file_inherit_stays_and_is_told() {
        let one_bucket = Shape { output_buckets: 1, ..FLAGSHIP };
        for (shape, keys, told) in [
            (FLAGSHIP, &[(MIRRORED, "true"), (SCALE, "200")][..], None),
            (FLAGSHIP, &[], Some("takes mirrored = true and scale = 200 from")),
            (FLAGSHIP, &[(SCALE, "200")], Some("takes mirrored = true from")),
            (
                one_bucket,
                &[("network.output_buckets", "1")],
                Some("mirrored = true and scale = 200"),
            ),
        ] {
            for settings in replacing("inherited-net", shape, keys).map(Result::unwrap) {
                assert_eq!(shape_and_scale(&settings), (shape, 200));
                let notes = settings.notes().concat();
                assert_eq!(notes.contains("that it replaces"), told.is_some(), "{notes}");
                assert!(notes.contains(told.unwrap_or_default()), "{notes}");
            }
        }
        let same = "extends = 'flagship'\nnetwork.file = 'shipped:networks/flagship-5.bin'";
        assert_eq!(note(&Settings::from_text(same).unwrap()), None);
    }
}
