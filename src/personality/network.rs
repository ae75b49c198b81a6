//! The shape of a network, and the check of a file against it.

use std::fmt;

use super::settings::{KING_BUCKETS, NETWORK};
use super::{EvalKind, Key, KingBuckets, Network, Settings, one_line};

/// Own and enemy pieces, of six kinds, on 64 squares.
pub const FEATURES: usize = 768;
/// A hidden layer is a whole number of vectors of this many values.
pub const LANES: usize = 16;
pub const MAX_HIDDEN: usize = 4096;
/// Room for 32 king buckets at a width of 2,560, or for 16 at the greatest width.
pub const MAX_BYTES: usize = 128 << 20;
/// bullet pads its files to a multiple of this, and vector loads are fastest from such addresses.
pub const ALIGNMENT: usize = 64;
/// A hidden value is at most 255, and its product with an output weight must fit in 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 128;

const MIRRORED: &str = "network.mirrored";
const SCALE: &str = "network.scale";
/// The keys that describe a network's file.
pub(super) const SHAPE_KEYS: [&str; 5] =
    ["network.hidden", MIRRORED, KING_BUCKETS, "network.output_buckets", SCALE];
const USUAL_SHAPES: &str = "`darkswitch train` puts them in its trained.toml, and bullet's simple \
    example needs mirrored = false and scale = 400, with kind = \"network\" in [eval]";

/// For the bytes of a network that is compiled in.
#[repr(C, align(64))]
pub struct Aligned<T: ?Sized>(pub T);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub hidden: usize,
    pub mirrored: bool,
    pub king_buckets: KingBuckets,
    pub output_buckets: usize,
}

/// As much of a shape as the size of its file depends on.
#[derive(Clone, Copy)]
struct Sizes {
    hidden: usize,
    king_buckets: usize,
    output_buckets: usize,
}

impl Shape {
    pub fn of(settings: &Settings) -> Self {
        Self::new(settings.values().network, settings.king_buckets())
    }

    /// From the values of a personality's keys.
    pub fn new(network: Network, king_buckets: &str) -> Self {
        Self {
            hidden: network.hidden as usize,
            mirrored: network.mirrored,
            king_buckets: KingBuckets::parse(king_buckets).expect("checked when it was set"),
            output_buckets: network.output_buckets as usize,
        }
    }

    /// The rows of input weights.
    pub fn inputs(self) -> usize {
        FEATURES * self.king_buckets.count()
    }

    /// Where the hidden biases, the output weights and the output biases begin, counted in weights.
    pub fn starts(self) -> [usize; 3] {
        let biases = self.inputs() * self.hidden;
        [biases, biases + self.hidden, self.weights() - self.output_buckets]
    }

    pub fn weights(self) -> usize {
        self.sizes().weights()
    }

    pub fn file_bytes(self) -> usize {
        (2 * self.weights()).next_multiple_of(ALIGNMENT)
    }

    fn sizes(self) -> Sizes {
        let Self { hidden, king_buckets, output_buckets, .. } = self;
        Sizes { hidden, king_buckets: king_buckets.count(), output_buckets }
    }

    fn check(self, bytes: &[u8]) -> Result<(), String> {
        if !self.sizes().fits(bytes.len()) {
            return Err(format!(
                "it has {} bytes, but {} take {}{}",
                bytes.len(),
                self.sizes(),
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

impl Sizes {
    fn weights(self) -> usize {
        let rows = FEATURES * self.king_buckets + 1 + 2 * self.output_buckets;
        rows * self.hidden + self.output_buckets
    }

    /// Whether a file of so many bytes has this size, with its padding or without.
    fn fits(self, bytes: usize) -> bool {
        let unpadded = 2 * self.weights();
        bytes == unpadded || bytes == unpadded.next_multiple_of(ALIGNMENT)
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "hidden = {} and output_buckets = {}", self.hidden, self.output_buckets)?;
        match self.king_buckets {
            1 => Ok(()),
            count => write!(f, " with king_buckets from 0 to {}", count - 1),
        }
    }
}

/// The end of an error: the keys to write for a file of so many bytes, if any shape fits it.
fn advice(bytes: usize) -> Option<String> {
    let mut fitting = Vec::new();
    for king_buckets in 1..=KingBuckets::MAX {
        for hidden in (LANES..=MAX_HIDDEN).step_by(LANES) {
            let all = (1..=8).map(|output_buckets| Sizes { hidden, king_buckets, output_buckets });
            fitting.extend(all.filter(|sizes| sizes.fits(bytes)).map(|sizes| sizes.to_string()));
        }
    }
    (!fitting.is_empty()).then(|| {
        format!(
            "; the size fits {}. Write those in [network], and also `mirrored` and `scale`, which \
             no size tells: {USUAL_SHAPES}",
            fitting.join(", or ")
        )
    })
}

/// Completes the network's shape once every file has been read, and refuses settings whose network
/// could not be evaluated.
///
/// A network of the same size as the one that it replaces inherits that one's keys. A network of
/// another size inherits none: it must state `mirrored` and `scale`, and the others have defaults.
pub(super) fn settle(settings: &mut Settings) -> Result<(), String> {
    let values = settings.values();
    let shape = Shape::of(settings);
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
    let is_stated = |name: &&str| !settings.inherited_shape.contains(name);
    if !shape.sizes().fits(file.bytes.len()) && [MIRRORED, SCALE].iter().all(is_stated) {
        for name in std::mem::take(&mut settings.inherited_shape) {
            settings.written.remove(name);
        }
    }
    let path = one_line(&file.path.to_string_lossy());
    let shape = Shape::of(settings);
    shape.check(file.bytes).map_err(|why| format!("the network {path} does not fit: {why}"))?;
    shape
        .king_buckets
        .check(shape.mirrored)
        .map_err(|why| format!("{KING_BUCKETS} does not fit: {why}"))
}

/// The inherited keys that the size of the network's file cannot confirm, each as `key = value`.
fn unconfirmed(settings: &Settings) -> Vec<String> {
    let layout = (!settings.king_buckets().is_empty()).then_some(KING_BUCKETS);
    let unseen = [MIRRORED, SCALE].into_iter().chain(layout);
    let inherited = unseen.filter(|name| settings.inherited_shape.contains(name));
    let spelt = |key: &Key| format!("{} = {}", key.short_name(), settings.value(key).to_toml());
    inherited.filter_map(Key::find).map(spelt).collect()
}

/// Says which keys were inherited unconfirmed. They cannot be refused: stored files count on them,
/// and so does OpenBench, which replaces only the file.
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

    const SIMPLE: Shape =
        Shape { hidden: 128, mirrored: false, king_buckets: KingBuckets::NONE, output_buckets: 1 };

    #[test]
    fn bullets_simple_network_fits_with_or_without_its_padding() {
        assert_eq!(SIMPLE.check(&vec![0; 197_440]), Ok(()));
        assert_eq!(SIMPLE.check(&vec![0; 197_378]), Ok(()));
        for (hidden, king_buckets) in [(MAX_HIDDEN, 16), (2560, 32)] {
            assert!(2 * Sizes { hidden, king_buckets, output_buckets: 8 }.weights() < MAX_BYTES);
        }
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

    const FLAGSHIP: Shape = Shape { mirrored: true, output_buckets: 8, ..SIMPLE };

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
        (Shape::of(settings), settings.values().network.scale)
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

    /// Three buckets of a mirrored network.
    fn layout() -> String {
        format!("0,0,1,1{}", ",2".repeat(28))
    }

    fn bucketed() -> Shape {
        Shape { king_buckets: KingBuckets::parse(&layout()).unwrap(), ..FLAGSHIP }
    }

    #[test]
    fn king_buckets_that_do_not_fit_are_told_what_would() {
        let with = |layout: &str, mirrored| {
            let layout = format!("'{layout}'");
            let keys = [
                ("network.output_buckets", "8"),
                (MIRRORED, mirrored),
                (SCALE, "200"),
                (KING_BUCKETS, &layout),
            ];
            replacing("king-buckets", bucketed(), &keys)
        };
        for settings in with(&layout(), "true").map(Result::unwrap) {
            assert_eq!((Shape::of(&settings), note(&settings)), (bucketed(), None));
        }
        let fit = "fits hidden = 128 and output_buckets = 8 with king_buckets from 0 to 2";
        for (layout, mirrored, expected) in [
            (String::new(), "true", fit),
            ("0 1 ".repeat(16), "true", "with king_buckets from 0 to 1 take"),
            (layout(), "false", "a network that is not mirrored has 64"),
            ("0 2 ".repeat(32), "true", "a mirrored network has 32"),
            ("0 1 2".to_owned(), "true", "it lists 3 squares"),
            ("64 ".repeat(32), "true", "`64` is not a bucket from 0 to 63"),
            ("0 -1".to_owned(), "true", "`-1` is not a bucket"),
        ] {
            for result in with(&layout, mirrored) {
                let error = result.unwrap_err().to_string();
                assert!(error.contains(expected), "{error}");
            }
        }
        let both =
            SIMPLE.check(&vec![0; Shape { hidden: 384, ..SIMPLE }.file_bytes()]).unwrap_err();
        assert!(both.contains("= 1, or hidden = 128 and output_buckets = 4 with king_"), "{both}");
    }

    #[test]
    fn a_hash_depends_on_the_buckets_and_not_on_their_spelling() {
        let hash = |layout: &str| {
            let mut settings = Settings::shipped("flagship").unwrap();
            settings.set(KING_BUCKETS, layout).unwrap();
            settings.hash()
        };
        assert_eq!(hash(&"0 ".repeat(32)), Settings::shipped("flagship").unwrap().hash());
        assert_eq!(hash(&layout()), hash(&(layout().replace(',', ",\n  ") + ",")));
        assert_ne!(hash(&layout()), hash(&layout().replace("1,1", "1,0")));
    }

    #[test]
    fn king_buckets_are_never_inherited_unawares() {
        let scratch = Scratch::new("inherited-buckets");
        let file = vec![0; bucketed().file_bytes()];
        let parent = Settings::default().with_network(&file, bucketed(), 200).unwrap().standalone();
        scratch.write("network.bin", file);
        scratch.write("parent.toml", parent.toml);
        let child = |shape: Shape| {
            scratch.write("own.bin", [vec![1; 2], vec![0; shape.file_bytes() - 2]].concat());
            let text = "extends = 'parent.toml'\nnetwork = { file = 'own.bin', mirrored = true, scale = 9 }";
            Settings::load(scratch.write("child.toml", text)).unwrap()
        };
        let told = child(bucketed()).notes().concat();
        assert!(told.contains(&format!("takes king_buckets = \"{}\" from", layout())), "{told}");
        let plain = Shape { mirrored: true, ..SIMPLE };
        assert_eq!((Shape::of(&child(plain)), note(&child(plain))), (plain, None));
    }
}
