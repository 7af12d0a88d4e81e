//! An icon file holds one picture in several sizes, and decoders differ in which they take.

/// Leaves only the largest in the file's list. Returns false if the list is cut off.
pub fn keep_largest_icon(file: &mut [u8]) -> bool {
    let count = file.get(4).map_or(0, |count| usize::from(*count));
    let entries = file.get_mut(6..6 + 16 * count).unwrap_or_default().as_chunks_mut::<16>().0;
    // A side of 256 is written as 0.
    let rank = |entry: &[u8; 16]| (entry[0].wrapping_sub(1), entry[1].wrapping_sub(1), entry[6]);
    let Some(largest) = entries.iter().copied().max_by_key(rank) else { return false };
    entries[0] = largest;
    file[4] = 1;
    true
}
