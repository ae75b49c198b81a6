//! The trainer's choice of vector instructions, made as it runs.
//!
//! All versions are compiled from the same code. Floats are never reordered or fused, so all give
//! the same bits.

use darkswitch::chess::cpu;

/// Only [`Vectors::available`] makes one, so the processor has whatever it stands for.
#[derive(Clone, Copy, Debug)]
pub struct Vectors(Level);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Level {
    Avx512,
    Avx2,
    Portable,
}

/// Arithmetic that works on `N` floats of a row at a time. `run` must be inlined always.
pub trait Kernel {
    type Output;

    fn run<const N: usize>(self) -> Self::Output;
}

impl Vectors {
    /// The fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let has_avx512 = cpu::is_modern() && is_x86_feature_detected!("avx512f");
        #[cfg(not(target_arch = "x86_64"))]
        let has_avx512 = false;
        [(Level::Avx512, has_avx512), (Level::Avx2, cpu::is_modern()), (Level::Portable, true)]
            .into_iter()
            .filter_map(|(level, is_there)| is_there.then_some(Self(level)))
    }

    pub fn best() -> Self {
        Self::available().next().expect("the portable version runs anywhere")
    }

    /// Runs `kernel` on rows of `hidden` floats, in parts that fill half of the registers.
    pub fn run<K: Kernel>(self, hidden: usize, kernel: K) -> K::Output {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` has found these features.
            Level::Avx512 if hidden.is_multiple_of(128) => unsafe { avx512(kernel) },
            Level::Avx512 | Level::Avx2 if hidden.is_multiple_of(64) => cpu::dispatch(
                #[inline(always)]
                || kernel.run::<64>(),
            ),
            Level::Avx512 | Level::Avx2 => cpu::dispatch(
                #[inline(always)]
                || kernel.run::<16>(),
            ),
            Level::Portable => kernel.run::<16>(),
        }
    }
}

/// docs/results.md gives the gain over AVX2.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,bmi1,bmi2,lzcnt,popcnt")]
fn avx512<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<128>()
}
