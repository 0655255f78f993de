//! Every shape that a shark's line can have, and the byte shuffles that line its digits up.
//!
//! A shape is the number of digits in each field. The places of a line's spaces and its length
//! give a key, and a perfect hash of the key finds the shape. The tables are built, and the hash
//! is proved perfect, at compile time.

use super::windows::SLOTS;

const COUNT: usize = 4 * 4 * 8 * 8;
const HASH_BITS: u32 = 14;
/// Found by trying random odd numbers until no two keys collided.
const MULTIPLIER: u64 = 0xd759_6e26_d333_388d;
/// A shuffle index with this bit set gives a zero.
const ZERO: u8 = 0x80;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Shape {
    /// A shuffle cannot cross the halves of a vector. This one takes digits from the same half,
    pub near: [u8; 32],
    /// and this one from a copy with the halves swapped.
    pub far: [u8; 32],
    /// The least value of each aligned digit: 1 where a 0 would be a leading zero.
    pub floor: [u8; 32],
    pub key: u32,
}

static SHAPES: [Shape; COUNT] = shapes();
static INDEX: [u16; 1 << HASH_BITS] = index();

/// `spaces` has a bit for each space in the 32 bytes from the line's start; those past its
/// `length` are shifted out. The result is meaningless for a length over 31.
#[inline(always)]
pub const fn key(spaces: u32, length: u32) -> u32 {
    (spaces << 1 | 1).wrapping_shl(!length)
}

/// The only shape that can have this key. The caller compares the keys.
#[inline(always)]
pub fn candidate(key: u32) -> &'static Shape {
    &SHAPES[INDEX[hash(key)] as usize % COUNT]
}

#[inline(always)]
const fn hash(key: u32) -> usize {
    ((key as u64).wrapping_mul(MULTIPLIER) >> (64 - HASH_BITS)) as usize
}

const fn shape(mut number: usize) -> Shape {
    let mut shape = Shape { near: [ZERO; 32], far: [ZERO; 32], floor: [0; 32], key: 0 };
    let (mut field, mut source, mut spaces) = (0, 0, 0);
    while field < SLOTS.len() {
        let (end, most) = SLOTS[field];
        let digits = number % most + 1;
        number /= most;
        let mut target = end - digits;
        shape.floor[target] = (digits > 1) as u8;
        while target < end {
            let shuffle = if source / 16 == target / 16 { &mut shape.near } else { &mut shape.far };
            shuffle[target] = (source % 16) as u8;
            (source, target) = (source + 1, target + 1);
        }
        field += 1;
        if field < SLOTS.len() {
            spaces |= 1 << source;
            source += 1;
        }
    }
    shape.key = key(spaces, source as u32);
    shape
}

const fn shapes() -> [Shape; COUNT] {
    let mut shapes = [shape(0); COUNT];
    let mut number = 1;
    while number < COUNT {
        shapes[number] = shape(number);
        number += 1;
    }
    shapes
}

const fn index() -> [u16; 1 << HASH_BITS] {
    let mut index = [u16::MAX; 1 << HASH_BITS];
    let mut number = 0;
    while number < COUNT {
        let slot = hash(SHAPES[number].key);
        assert!(index[slot] == u16::MAX, "two shapes collide: find another multiplier");
        index[slot] = number as u16;
        number += 1;
    }
    index
}
