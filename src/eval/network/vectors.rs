//! The network's arithmetic on whole rows. Sums wrap, so that every version gives the same result.

use super::HIDDEN_UNIT;

/// For each side, its accumulator and its output weights.
type Sides<'a, const N: usize> = [(&'a [i16; N], &'a [i16; N]); 2];

/// `child = parent + added - removed`, in one pass that the compiler vectorises by itself.
#[inline(always)]
pub fn update<const N: usize, const ADDED: usize, const REMOVED: usize>(
    child: &mut [i16; N],
    parent: &[i16; N],
    added: [&[i16; N]; ADDED],
    removed: [&[i16; N]; REMOVED],
) {
    for index in 0..N {
        let sum = added.iter().fold(parent[index], |sum, row| sum.wrapping_add(row[index]));
        child[index] = removed.iter().fold(sum, |sum, row| sum.wrapping_sub(row[index]));
    }
}

/// The sum of `clamp(value)² x weight`: the squared clipped ReLU (SCReLU), and the output layer.
///
/// The square does not fit in 16 bits, but `value x weight` does. So that comes first, and one
/// instruction then multiplies by the value again and adds in 32 bits. `cargo bench --bench parts network`
/// times these versions against the portable one.
#[inline(always)]
pub fn squares_dot<const N: usize>(sides: Sides<N>) -> i32 {
    #[cfg(target_feature = "avx512bw")]
    if N.is_multiple_of(32) {
        // SAFETY: the whole program is compiled for AVX-512.
        return unsafe { avx512(sides) };
    }
    #[cfg(target_arch = "x86_64")]
    if crate::chess::cpu::is_modern() {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2(sides) };
    }
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    // SAFETY: the whole program is compiled for NEON.
    return unsafe { neon(sides) };
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    return simd128(sides);
    #[allow(unreachable_code)]
    portable(sides)
}

#[inline(always)]
pub fn portable<const N: usize>(sides: Sides<N>) -> i32 {
    let mut sum = 0_i32;
    for (values, weights) in sides {
        for index in 0..N {
            let value = values[index].clamp(0, HIDDEN_UNIT);
            sum =
                sum.wrapping_add(i32::from(value.wrapping_mul(weights[index])) * i32::from(value));
        }
    }
    sum
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
pub fn avx2<const N: usize>(sides: Sides<N>) -> i32 {
    use std::arch::x86_64::*;
    // SAFETY: sixteen i16 are the 32 bytes that are read, and the load needs no alignment.
    let load = |lanes: &[i16; 16]| unsafe { _mm256_loadu_si256(lanes.as_ptr().cast()) };
    let zero = _mm256_setzero_si256();
    let unit = _mm256_set1_epi16(HIDDEN_UNIT);
    let mut sum = zero;
    for (values, weights) in sides {
        for (values, weights) in values.as_chunks().0.iter().zip(weights.as_chunks().0) {
            let values = _mm256_min_epi16(_mm256_max_epi16(load(values), zero), unit);
            let products = _mm256_mullo_epi16(values, load(weights));
            sum = _mm256_add_epi32(sum, _mm256_madd_epi16(products, values));
        }
    }
    let four = _mm_add_epi32(_mm256_castsi256_si128(sum), _mm256_extracti128_si256::<1>(sum));
    let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four));
    _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b10_11_00_01>(two)))
}

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[target_feature(enable = "neon")]
#[inline]
fn neon<const N: usize>(sides: Sides<N>) -> i32 {
    use std::arch::aarch64::*;
    // SAFETY: eight i16 are the 16 bytes that are read.
    let load = |lanes: &[i16; 8]| unsafe { vld1q_s16(lanes.as_ptr()) };
    let zero = vdupq_n_s16(0);
    let unit = vdupq_n_s16(HIDDEN_UNIT);
    let mut low = vdupq_n_s32(0);
    let mut high = vdupq_n_s32(0);
    for (values, weights) in sides {
        for (values, weights) in values.as_chunks().0.iter().zip(weights.as_chunks().0) {
            let values = vminq_s16(vmaxq_s16(load(values), zero), unit);
            let products = vmulq_s16(values, load(weights));
            low = vmlal_s16(low, vget_low_s16(products), vget_low_s16(values));
            high = vmlal_high_s16(high, products, values);
        }
    }
    vaddvq_s32(vaddq_s32(low, high))
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline]
fn simd128<const N: usize>(sides: Sides<N>) -> i32 {
    use std::arch::wasm32::*;
    // SAFETY: eight i16 are the 16 bytes that are read, and the load needs no alignment.
    let load = |lanes: &[i16; 8]| unsafe { v128_load(lanes.as_ptr().cast()) };
    let zero = i16x8_splat(0);
    let unit = i16x8_splat(HIDDEN_UNIT);
    let mut sum = zero;
    for (values, weights) in sides {
        for (values, weights) in values.as_chunks().0.iter().zip(weights.as_chunks().0) {
            let values = i16x8_min(i16x8_max(load(values), zero), unit);
            sum = i32x4_add(sum, i32x4_dot_i16x8(i16x8_mul(values, load(weights)), values));
        }
    }
    let two = i32x4_add(sum, i32x4_shuffle::<2, 3, 0, 1>(sum, sum));
    i32x4_extract_lane::<0>(two).wrapping_add(i32x4_extract_lane::<1>(two))
}

/// `N` must be a multiple of 32.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512bw")]
#[inline]
pub fn avx512<const N: usize>(sides: Sides<N>) -> i32 {
    use std::arch::x86_64::*;
    // SAFETY: thirty-two i16 are the 64 bytes that are read, and the load needs no alignment.
    let load = |lanes: &[i16; 32]| unsafe { _mm512_loadu_si512(lanes.as_ptr().cast()) };
    let zero = _mm512_setzero_si512();
    let unit = _mm512_set1_epi16(HIDDEN_UNIT);
    let mut sum = zero;
    for (values, weights) in sides {
        for (values, weights) in values.as_chunks().0.iter().zip(weights.as_chunks().0) {
            let values = _mm512_min_epi16(_mm512_max_epi16(load(values), zero), unit);
            let products = _mm512_mullo_epi16(values, load(weights));
            sum = _mm512_add_epi32(sum, _mm512_madd_epi16(products, values));
        }
    }
    _mm512_reduce_add_epi32(sum)
}
