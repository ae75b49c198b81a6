//! A hash that is the same on every machine and in every release.

use std::fmt;

/// 64-bit FNV-1a over a sequence of fields. It detects accidents, not forgeries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    pub const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);
    const PRIME: u64 = 0x0100_0000_01b3;

    /// Adds one field. Its length goes in first, so that fields cannot run into each other.
    #[must_use]
    pub fn with(self, field: impl AsRef<[u8]>) -> Self {
        let field = field.as_ref();
        self.absorb(&(field.len() as u64).to_le_bytes()).absorb(field)
    }

    fn absorb(self, bytes: &[u8]) -> Self {
        let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(Self::PRIME);
        Self(bytes.iter().fold(self.0, step))
    }
}

/// Sixteen hexadecimal digits.
impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_published_fnv_vector() {
        assert_eq!(Fingerprint::EMPTY.absorb(b"foobar").to_string(), "85944171f73967e8");
    }

    #[test]
    fn field_boundaries_count() {
        assert_ne!(
            Fingerprint::EMPTY.with("ab").with("c"),
            Fingerprint::EMPTY.with("a").with("bc")
        );
    }
}
