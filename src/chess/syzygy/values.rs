//! The compressed values of one part of a table.
//!
//! They are cut into blocks of Huffman codes. A code stands for a symbol, and a symbol for a value
//! or for a pair of symbols. A sparse index says roughly which block holds a given value.

use super::TableError;
use super::file::{Header, TableFile, check};

const MAX_BLOCK_BYTES: usize = 4096;
const MAX_CODE_BITS: u8 = 56;
const SPARSE_ENTRY_BYTES: u64 = 6;
const LEAF: u16 = 0xfff;
const BAD_OFFSET: &str = "its index leads nowhere";

#[derive(Clone, Copy)]
struct Symbol {
    /// In a leaf, the value.
    left: u16,
    right: u16,
    /// How many values it stands for; 0 until that is known.
    values: u32,
}

/// The codes of one length, which are consecutive numbers.
struct Codes {
    bits: u32,
    lowest: u64,
    first_symbol: u16,
}

pub struct CompressedValues {
    block_bytes: usize,
    /// A sparse entry serves 2^this values.
    sparse_bits: u32,
    blocks: u64,
    /// The sizes in the file of the sparse index, the block lengths and the blocks.
    pub section_bytes: [u64; 3],
    pub section_starts: [u64; 3],
    /// The codes by length, from the shortest to the longest.
    codes: Vec<Codes>,
    symbols: Vec<Symbol>,
}

impl CompressedValues {
    pub fn read(header: &mut Header, positions: u64) -> Result<Self, TableError> {
        let [block_bits, sparse_bits, spare_lengths] = header.bytes()?;
        let blocks = u64::from(u32::from_le_bytes(header.bytes()?));
        let fits =
            u32::from(block_bits) <= MAX_BLOCK_BYTES.ilog2() && (1..32).contains(&sparse_bits);
        check(fits, "its blocks have an impossible size")?;
        Ok(Self {
            block_bytes: 1 << block_bits,
            sparse_bits: sparse_bits.into(),
            blocks,
            section_bytes: [
                SPARSE_ENTRY_BYTES * positions.div_ceil(1 << sparse_bits),
                2 * (blocks + u64::from(spare_lengths)),
                blocks << block_bits,
            ],
            section_starts: [0; 3],
            codes: read_codes(header)?,
            symbols: read_symbols(header)?,
        })
    }

    pub fn get(&self, file: &TableFile, index: u64) -> Result<u16, TableError> {
        let (block, place) = self.locate(file, index)?;
        // The spare bytes let the last code be read as a whole word.
        let mut bytes = [0; MAX_BLOCK_BYTES + 8];
        let start = self.section_starts[2] + block * self.block_bytes as u64;
        file.read_at(start, &mut bytes[..self.block_bytes])?;
        self.decode(&bytes[..self.block_bytes + 8], place)
            .ok_or(TableError::Damaged("a block is garbled"))
    }

    /// The block that holds a value, and the value's place in it.
    fn locate(&self, file: &TableFile, index: u64) -> Result<(u64, u32), TableError> {
        let mut entry = [0; 6];
        let offset = SPARSE_ENTRY_BYTES * (index >> self.sparse_bits);
        check(offset < self.section_bytes[0], BAD_OFFSET)?;
        file.read_at(self.section_starts[0] + offset, &mut entry)?;
        let [block @ .., low, high] = entry;
        let mut block = u64::from(u32::from_le_bytes(block));
        let span = 1 << self.sparse_bits;
        // The entry tells of the value in the middle of its span.
        let mut place = i64::from(u16::from_le_bytes([low, high])) + index as i64 % span - span / 2;

        let values_in = |block: u64| -> Result<i64, TableError> {
            check(block < self.section_bytes[1] / 2, BAD_OFFSET)?;
            let mut length = [0; 2];
            file.read_at(self.section_starts[1] + 2 * block, &mut length)?;
            Ok(i64::from(u16::from_le_bytes(length)) + 1)
        };
        while place < 0 {
            block = block.wrapping_sub(1);
            place += values_in(block)?;
        }
        loop {
            let values = values_in(block)?;
            if place < values {
                break;
            }
            place -= values;
            block += 1;
        }
        check(block < self.blocks, BAD_OFFSET)?;
        Ok((block, place as u32))
    }

    fn decode(&self, block: &[u8], mut place: u32) -> Option<u16> {
        let mut bit = 0;
        let mut symbol = loop {
            let word = u64::from_be_bytes(*block.get(bit / 8..)?.first_chunk()?) << (bit % 8);
            let code = |codes: &Codes| word >> (64 - codes.bits);
            let codes = self.codes.iter().find(|codes| code(codes) >= codes.lowest)?;
            let number = u64::from(codes.first_symbol) + code(codes) - codes.lowest;
            let symbol = self.symbols.get(usize::try_from(number).ok()?)?;
            if place < symbol.values {
                break symbol;
            }
            place -= symbol.values;
            bit += codes.bits as usize;
        };
        while symbol.right != LEAF {
            let left = &self.symbols[usize::from(symbol.left)];
            (symbol, place) = match place.checked_sub(left.values) {
                Some(place) => (&self.symbols[usize::from(symbol.right)], place),
                None => (left, place),
            };
        }
        Some(symbol.left)
    }
}

fn read_codes(header: &mut Header) -> Result<Vec<Codes>, TableError> {
    const BAD_CODES: &str = "its codes are impossible";
    let [longest, shortest] = header.bytes()?;
    check(0 < shortest && shortest <= longest && longest <= MAX_CODE_BITS, BAD_CODES)?;
    let read = |bits: u8| Ok(Codes { bits: bits.into(), lowest: 0, first_symbol: header.u16()? });
    let mut codes = (shortest..=longest).map(read).collect::<Result<Vec<_>, TableError>>()?;
    for longer in (1..codes.len()).rev() {
        let count = codes[longer - 1].first_symbol.checked_sub(codes[longer].first_symbol);
        let count = count.ok_or(TableError::Damaged(BAD_CODES))?;
        codes[longer - 1].lowest = (codes[longer].lowest + u64::from(count)) / 2;
    }
    Ok(codes)
}

fn read_symbols(header: &mut Header) -> Result<Vec<Symbol>, TableError> {
    let count = header.u16()?;
    check(count <= LEAF + 1, "it has too many symbols")?;
    let read = |_| {
        let [low, middle, high] = header.bytes()?.map(u16::from);
        let left = low | (middle & 15) << 8;
        let right = middle >> 4 | high << 4;
        Ok(Symbol { left, right, values: u32::from(right == LEAF) })
    };
    let mut symbols = (0..count).map(read).collect::<Result<Vec<_>, TableError>>()?;
    if count % 2 == 1 {
        header.u8()?;
    }
    // Each pass settles the pairs whose halves are known. Symbols in a cycle are never settled.
    let mut unknown: Vec<usize> =
        (0..symbols.len()).filter(|&number| symbols[number].values == 0).collect();
    while !unknown.is_empty() {
        let before = unknown.len();
        unknown.retain(|&number| {
            let Symbol { left, right, .. } = symbols[number];
            let values =
                |half: u16| symbols.get(usize::from(half)).map_or(0, |symbol| symbol.values);
            if values(left) > 0 && values(right) > 0 {
                symbols[number].values = values(left).saturating_add(values(right));
            }
            symbols[number].values == 0
        });
        check(unknown.len() < before, "its symbols form a cycle")?;
    }
    Ok(symbols)
}
