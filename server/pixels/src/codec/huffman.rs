//! Makes the prefix codes that both of our encoders use.

/// A symbol's code, with its first bit as the highest of 32. One that does not occur has no length.
#[derive(Clone, Copy, Default)]
pub struct Code {
    pub bits: u32,
    pub length: u32,
}

/// For symbols that occur so many times. No code is longer than `longest`, which is up to 16, or
/// than that of a rarer symbol. Codes follow each other by length and then by symbol.
///
/// At least two symbols must occur, and no more than codes of that length can tell apart.
pub fn codes(counts: &[u32], longest: usize) -> Vec<Code> {
    let used = (0..).zip(counts).filter(|(_, count)| **count > 0);
    let mut used = Vec::from_iter(used.map(|(symbol, count)| u64::from(*count) << 16 | symbol));
    used.sort_unstable();
    // Rare symbols count as commoner and commoner, until their codes are short enough.
    let mut least = 1.max(counts.iter().sum::<u32>() >> longest);
    let lengths = loop {
        let lengths = depths(Vec::from_iter(used.iter().map(|it| least.max((it >> 16) as u32))));
        if lengths[0] as usize <= longest {
            break lengths;
        }
        least *= 2;
    };
    let (mut codes, mut next) = (vec![Code::default(); counts.len()], [0u64; 17]);
    for (it, length) in used.into_iter().zip(lengths) {
        codes[usize::from(it as u16)].length = length;
        next[length as usize] += 1 << (32 - length);
    }
    let mut taken = 0;
    next.iter_mut().for_each(|next| (*next, taken) = (taken, taken + *next));
    for code in codes.iter_mut().filter(|code| code.length > 0) {
        code.bits = next[code.length as usize] as u32;
        next[code.length as usize] += 1 << (32 - code.length);
    }
    codes
}

/// How deep each leaf of a Huffman tree is, given two or more weights from the lightest up.
fn depths(mut nodes: Vec<u32>) -> Vec<u32> {
    let leaves = nodes.len();
    let root = 2 * leaves - 2;
    nodes.resize(root + 1, u32::MAX);
    // Parents are made in order of weight too, so the lightest node is the next of one kind or the other.
    let (mut leaf, mut branch) = (0, leaves);
    for parent in leaves..=root {
        let mut weight = 0;
        for _ in 0..2 {
            let is_leaf = (leaf < leaves) & (nodes[leaf] <= nodes[branch]);
            let child = if is_leaf { leaf } else { branch };
            (leaf, branch) = (leaf + usize::from(is_leaf), branch + usize::from(!is_leaf));
            // From here on a node holds its parent, and in the end its depth.
            weight += std::mem::replace(&mut nodes[child], parent as u32);
        }
        nodes[parent] = weight;
    }
    nodes[root] = 0;
    for node in (0..root).rev() {
        nodes[node] = nodes[nodes[node] as usize] + 1;
    }
    nodes.truncate(leaves);
    nodes
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_codes_are_short_enough_and_every_stream_begins_with_one(
            powers in vec(0..22u32, 2..280), longest in 9..=16usize,
        ) {
            let counts = Vec::from_iter(powers.iter().map(|power| 1 << power));
            let mut codes = codes(&counts, longest);
            codes.sort_by_key(|code| code.bits);
            let mut taken = 0;
            for Code { bits, length } in codes {
                prop_assert!((1..=longest).contains(&(length as usize)));
                prop_assert_eq!(u64::from(bits), taken);
                taken += 1 << (32 - length);
            }
            prop_assert_eq!(taken, 1 << 32);
        }
    }

    #[test]
    fn a_commoner_symbol_gets_a_shorter_code() {
        let lengths = Vec::from_iter(codes(&[1, 8, 0, 2, 4], 16).iter().map(|code| code.length));
        assert_eq!(lengths, [3, 1, 0, 3, 2]);
    }
}
