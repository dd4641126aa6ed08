//! Finds the end of a JSON object or list without reading what is in it.
//!
//! Most of a review is `spec` and `managedFields`, which only need to be stepped over. This looks at 64 bytes at a time.

use wide::u8x16;

const BLOCK: usize = 64;

/// The length of the object or list that `json` starts with; `None` if its brackets never close.
pub(super) fn container_length(json: &[u8]) -> Option<usize> {
    let (whole, rest) = json.as_chunks::<BLOCK>();
    let mut last = [b' '; BLOCK];
    last.get_mut(..rest.len())?.copy_from_slice(rest);

    let mut strings = Strings::default();
    let mut depth = 0_u32;
    for (number, block) in whole.iter().chain([&last]).enumerate() {
        let outside = !strings.within(block);
        // The bit 0x20 is all that tells a brace from a square bracket.
        let (opening, closing) = (find(block, 0x20, b'{') & outside, find(block, 0x20, b'}') & outside);
        if depth > closing.count_ones() {
            depth = depth.saturating_add(opening.count_ones()) - closing.count_ones();
            continue;
        }
        for position in positions(opening | closing) {
            depth = if opening >> position & 1 == 1 { depth + 1 } else { depth.checked_sub(1)? };
            if depth == 0 {
                return Some(number * BLOCK + position as usize + 1);
            }
        }
    }
    None
}

/// A bit for each byte of `block` that is `wanted` once the bits of `ignored` are set.
fn find(block: &[u8; BLOCK], ignored: u8, wanted: u8) -> u64 {
    block.as_chunks::<16>().0.iter().rev().fold(0, |found, bytes| {
        let matches = (u8x16::from_array(*bytes) | u8x16::splat(ignored)).simd_eq(u8x16::splat(wanted));
        found << 16 | u64::from(matches.to_bitmask())
    })
}

/// The positions of the set bits, from the lowest.
fn positions(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(position)
    })
}

/// What one block leaves open for the next.
#[derive(Default)]
struct Strings {
    in_string: bool,
    escapes_next: bool,
}

impl Strings {
    /// A bit for each byte of `block` that is within a string.
    fn within(&mut self, block: &[u8; BLOCK]) -> u64 {
        let mut escaped = u64::from(std::mem::take(&mut self.escapes_next));
        for position in positions(find(block, 0, b'\\')) {
            if escaped >> position & 1 == 0 {
                escaped |= 2 << position;
                self.escapes_next = position == 63;
            }
        }
        // Each bit becomes the parity of the quotes up to it.
        let quotes = find(block, 0, b'"') & !escaped;
        let odd = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |bits, shift| bits ^ bits << shift);
        let within = if self.in_string { !odd } else { odd };
        self.in_string = within >> 63 == 1;
        within
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::Value;

    use super::*;

    fn any_json() -> impl Strategy<Value = Value> {
        let text = || r#"[\\"{}\[\]aé;]{0,70}"#;
        text().prop_map(Value::from).prop_recursive(5, 40, 5, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..5).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn it_ends_where_the_value_ends(value in any_json(), after in r#"[\\"}\]{ ]{0,80}"#) {
            let json = Value::from(vec![value]).to_string();
            prop_assert_eq!(container_length(format!("{json}{after}").as_bytes()), Some(json.len()));
            prop_assert_eq!(container_length(&json.as_bytes()[..json.len() - 1]), None);
        }
    }
}
