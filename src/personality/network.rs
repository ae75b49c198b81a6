//! The shape of a network, and the check of a file against it. docs/networks.md gives the layout.

use super::{EvalKind, Network, Settings};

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
        let (hidden, output_buckets) = (network.hidden as usize, network.output_buckets as usize);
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

    /// With its padding or without.
    fn fits(self, bytes: usize) -> bool {
        bytes == self.file_bytes() || bytes == 2 * self.weights()
    }

    fn check(self, bytes: &[u8]) -> Result<(), String> {
        let Self { hidden, output_buckets, .. } = self;
        if !self.fits(bytes.len()) {
            let sizes = (LANES..=MAX_BYTES / FEATURES / 2).step_by(LANES);
            let mut others = sizes.flat_map(|hidden| {
                (1..=8).map(move |output_buckets| Self { hidden, output_buckets, ..self })
            });
            let hint = others.find(|other| other.fits(bytes.len())).map(|other| {
                let Self { hidden, output_buckets, .. } = other;
                format!("; the size fits hidden = {hidden} and output_buckets = {output_buckets}")
            });
            return Err(format!(
                "it has {} bytes, but hidden = {hidden} and output_buckets = {output_buckets} take {}{}",
                bytes.len(),
                self.file_bytes(),
                hint.unwrap_or_default()
            ));
        }
        let [_, output, end] = self.starts();
        let mut weights = bytes.as_chunks().0[output..end].iter().map(|it| i16::from_le_bytes(*it));
        match weights.find(|weight| !(-MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT).contains(weight)) {
            Some(weight) => Err(format!(
                "it has an output weight of {weight}, beyond the limit of {MAX_OUTPUT_WEIGHT} either way"
            )),
            None => Ok(()),
        }
    }
}

/// Refuses settings whose network could not be evaluated. The keys may come from several files.
pub(super) fn check(settings: &Settings) -> Result<(), String> {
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
    let file = settings.file(super::settings::NETWORK);
    let file = file.ok_or("[network] needs a `file`; `darkswitch train` makes one")?;
    let path = super::one_line(&file.path.to_string_lossy());
    shape.check(file.bytes).map_err(|why| format!("the network {path} does not fit: {why}"))
}

#[cfg(test)]
mod tests {
    use super::*;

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
}
