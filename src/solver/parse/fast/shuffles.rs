//! The byte shuffles that move the digits of a shark's line to fixed positions.
//!
//! There is one shuffle for each combination of the fields' lengths. The positions of a line's
//! spaces and its length form a key, and a perfect hash of the key finds the shuffle. The tables
//! are built, and the hash is checked to be perfect, at compile time.

/// The maximum digits of `r c s d z` in these tables. `long_lines` handles longer fields.
const MAX_DIGITS: [usize; 5] = [4, 4, 8, 1, 8];
/// Where each field's digits end among the 32 aligned bytes. The header of `vector` has a diagram.
const ENDS: [usize; 5] = [4, 8, 20, 24, 32];

const COUNT: usize = 4 * 4 * 8 * 8;
const HASH_BITS: u32 = 14;
/// This multiplier was found by trying random odd numbers until no two keys collided.
const MULTIPLIER: u64 = 0xd759_6e26_d333_388d;
/// This shuffle index gives a zero, on x86 and on Arm.
pub const ZERO: u8 = 0x80;

/// The position of the byte that follows the size. It must end the line, and is checked with the
/// digits.
pub const LINE_END: usize = 22;

/// Where the digits of a line go, for one choice of the fields' lengths.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Shuffle {
    /// The first half selects from the line's first 16 bytes. The second half selects from the 16
    /// bytes that end with the byte after the size.
    pub shuffle: [u8; 32],
    /// The minimum value of each aligned digit. It is 1 where a 0 would be a leading zero.
    pub min: [u8; 32],
}

/// The shuffles, and the key of each.
static TABLES: ([Shuffle; COUNT], [u32; COUNT]) = tables();
static INDEX: [u16; 1 << HASH_BITS] = index();

/// Computes a line's key. `spaces` has a bit for each space in the 32 bytes from the line's start,
/// and those past `length` are shifted out. The result is meaningless for a length over 31.
#[inline(always)]
pub const fn key(spaces: u32, length: u32) -> u32 {
    (spaces << 1 | 1).wrapping_shl(!length)
}

/// Returns the only shuffle that can have this key, and that shuffle's real key, for the caller to
/// compare.
#[inline(always)]
pub fn candidate(key: u32) -> (&'static Shuffle, u32) {
    let number = usize::from(INDEX[hash(key)]) % COUNT;
    (&TABLES.0[number], TABLES.1[number])
}

#[inline(always)]
const fn hash(key: u32) -> usize {
    ((key as u64).wrapping_mul(MULTIPLIER) >> (64 - HASH_BITS)) as usize
}

/// Builds a shuffle and its key. `number` encodes the fields' lengths, in the mixed bases
/// `MAX_DIGITS`.
const fn layout(mut number: usize) -> (Shuffle, u32) {
    let mut digits = [0; 5];
    let mut length = 4;
    let mut field = 0;
    while field < 5 {
        digits[field] = number % MAX_DIGITS[field] + 1;
        number /= MAX_DIGITS[field];
        length += digits[field];
        field += 1;
    }
    let mut layout = Shuffle { shuffle: [ZERO; 32], min: [0; 32] };
    layout.shuffle[LINE_END] = 15;
    let mut field = 0;
    let mut source = 0;
    let mut spaces = 0_u32;
    while field < 5 {
        let mut target = ENDS[field] - digits[field];
        layout.min[target] = (digits[field] > 1) as u8;
        while target < ENDS[field] {
            let index = if target < 16 { source } else { source + 15 - length };
            assert!(index < 16, "a digit is out of its shuffle's reach");
            layout.shuffle[target] = index as u8;
            source = source + 1;
            target = target + 1;
        }
        if source < length {
            spaces |= 1 << source;
        }
        source = source + 1;
        field = field + 1;
    }
    (layout, key(spaces, length as u32))
}

const fn tables() -> ([Shuffle; COUNT], [u32; COUNT]) {
    let mut layouts = [layout(0).0; COUNT];
    let mut keys = [0; COUNT];
    let mut number = 0;
    while number < COUNT {
        (layouts[number], keys[number]) = layout(number);
        number += 1;
    }
    (layouts, keys)
}

const fn index() -> [u16; 1 << HASH_BITS] {
    let mut index = [u16::MAX; 1 << HASH_BITS];
    let mut number = 0;
    while number < COUNT {
        let slot = hash(TABLES.1[number]);
        assert!(index[slot] == u16::MAX, "two layouts collide: find another multiplier");
        index[slot] = number as u16;
        number += 1;
    }
    index
}
