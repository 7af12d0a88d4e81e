//! Encodes a ZIP file of uncompressed entries as a stream, with ZIP64 records where they are needed.
//!
//! ZIP libraries keep the central directory in memory, which would take gigabytes on a full wall.
//! Here each entry's record is handed to the caller, who keeps it on disk until the end.

use anyhow::{Context, Result};
use bytes::BufMut;
use tilewall_shared::taken::TakenAt;

const LOCAL_HEADER: u32 = 0x0403_4b50;
const DATA_DESCRIPTOR: u32 = 0x0807_4b50;
const DIRECTORY_RECORD: u32 = 0x0201_4b50;
const ZIP64_END: u32 = 0x0606_4b50;
const ZIP64_END_LOCATOR: u32 = 0x0706_4b50;
const END: u32 = 0x0605_4b50;
const ZIP64_EXTRA_FIELD: u16 = 1;
/// Version 4.5 of the format, which introduced ZIP64.
const VERSION: u16 = 45;
/// The flag that says that an entry's checksum and length follow its data.
const HAS_DATA_DESCRIPTOR: u16 = 1 << 3;

#[derive(Default)]
pub(super) struct ZipEncoder {
    /// The bytes that the caller has not taken yet.
    output: Vec<u8>,
    taken_bytes: u64,
    directory_bytes: u64,
}

/// An entry that is being written.
pub(super) struct OpenEntry {
    name: String,
    time: TakenAt,
    offset: u64,
    checksum: crc32fast::Hasher,
    length: u64,
}

impl ZipEncoder {
    pub(super) fn buffered(&self) -> usize {
        self.output.len()
    }

    /// Returns the next bytes of the archive.
    pub(super) fn take(&mut self) -> Vec<u8> {
        self.taken_bytes += self.output.len() as u64;
        std::mem::take(&mut self.output)
    }

    fn position(&self) -> u64 {
        self.taken_bytes + self.output.len() as u64
    }

    /// Starts an entry. Its name must be ASCII.
    pub(super) fn start_entry(&mut self, name: String, time: TakenAt) -> OpenEntry {
        let entry = OpenEntry {
            name,
            time,
            offset: self.position(),
            checksum: Default::default(),
            length: 0,
        };
        self.output.put_u32_le(LOCAL_HEADER);
        entry.put_description(&mut self.output, [0; 3], 0);
        self.output.put_slice(entry.name.as_bytes());
        entry
    }

    pub(super) fn write(&mut self, entry: &mut OpenEntry, bytes: &[u8]) {
        entry.checksum.update(bytes);
        entry.length += bytes.len() as u64;
        self.output.put_slice(bytes);
    }

    /// Ends an entry, and returns its record for [`Self::write_directory`].
    pub(super) fn finish_entry(&mut self, entry: OpenEntry) -> Result<Vec<u8>> {
        let length = u32::try_from(entry.length).context("a file in a ZIP is over 4 GB")?;
        let totals = [entry.checksum.clone().finalize(), length, length];
        self.output.put_u32_le(DATA_DESCRIPTOR);
        totals.iter().for_each(|number| self.output.put_u32_le(*number));

        let mut extra = Vec::new();
        if capped(entry.offset) == u32::MAX {
            extra.put_u16_le(ZIP64_EXTRA_FIELD);
            extra.put_u16_le(8);
            extra.put_u64_le(entry.offset);
        }
        let mut record = Vec::new();
        record.put_u32_le(DIRECTORY_RECORD);
        record.put_u16_le(VERSION);
        entry.put_description(&mut record, totals, extra.len() as u16);
        // The entry has no comment, disk number or attributes.
        record.put_bytes(0, 10);
        record.put_u32_le(capped(entry.offset));
        record.put_slice(entry.name.as_bytes());
        record.put_slice(&extra);
        Ok(record)
    }

    /// Writes the next part of the entries' records, after the last entry.
    pub(super) fn write_directory(&mut self, records: &[u8]) {
        self.directory_bytes += records.len() as u64;
        self.output.put_slice(records);
    }

    /// Ends the archive, after a directory of this many records.
    pub(super) fn finish(&mut self, entries: u64) {
        let (end, size) = (self.position(), self.directory_bytes);
        let (start, out) = (end - size, &mut self.output);
        let short_count = u16::try_from(entries).unwrap_or(u16::MAX);
        if short_count == u16::MAX || capped(end) == u32::MAX {
            out.put_u32_le(ZIP64_END);
            // The length of the rest of this record.
            out.put_u64_le(44);
            [VERSION; 2].into_iter().for_each(|version| out.put_u16_le(version));
            // The first number holds two disk numbers.
            [0, entries, entries, size, start]
                .into_iter()
                .for_each(|number| out.put_u64_le(number));
            out.put_u32_le(ZIP64_END_LOCATOR);
            out.put_u32_le(0);
            out.put_u64_le(end);
            // The number of disks.
            out.put_u32_le(1);
        }
        out.put_u32_le(END);
        [0, 0, short_count, short_count].into_iter().for_each(|number| out.put_u16_le(number));
        [size, start].into_iter().for_each(|number| out.put_u32_le(capped(number)));
        // The archive has no comment.
        out.put_u16_le(0);
    }
}

impl OpenEntry {
    /// Writes the fields that the local header and the directory's record share. `totals` are the
    /// checksum, the stored length and the original length.
    fn put_description(&self, out: &mut Vec<u8>, totals: [u32; 3], extra_bytes: u16) {
        let [year, month, day, hour, minute, second] = self.time.parts();
        let date = (year.clamp(1980, 2107) - 1980) << 9 | month << 5 | day;
        let (time, uncompressed) = (hour << 11 | minute << 5 | (second / 2), 0);
        let fields = [VERSION, HAS_DATA_DESCRIPTOR, uncompressed, time, date];
        fields.into_iter().for_each(|field| out.put_u16_le(field));
        totals.into_iter().for_each(|total| out.put_u32_le(total));
        out.put_u16_le(self.name.len() as u16);
        out.put_u16_le(extra_bytes);
    }
}

/// Returns a 32-bit field, whose highest value means that a ZIP64 record has the number.
fn capped(number: u64) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use std::{io::Read, os::unix::fs::FileExt};

    use super::*;

    #[test]
    fn another_reader_opens_an_archive_of_over_4_gb_or_over_65535_files() {
        for (gap, files) in [(0, 2), (5 << 30, 2), (0, 66_000)] {
            // The gap is a hole in a sparse file, where earlier entries would be.
            let (mut zip, mut records) =
                (ZipEncoder { taken_bytes: gap, ..Default::default() }, Vec::new());
            for number in 0..files {
                let mut entry = zip.start_entry(format!("{number}.txt"), TakenAt(20270612180311));
                zip.write(&mut entry, number.to_string().as_bytes());
                records.extend(zip.finish_entry(entry).unwrap());
            }
            let mut abandoned = zip.start_entry("abandoned".into(), TakenAt(20270612180311));
            zip.write(&mut abandoned, b"half");
            zip.finish_entry(abandoned).unwrap();
            zip.write_directory(&records);
            zip.finish(files as u64);
            let file = tempfile::tempfile().unwrap();
            file.write_all_at(&zip.take(), gap).unwrap();

            let mut archive = zip::ZipArchive::new(std::io::BufReader::new(file)).unwrap();
            assert_eq!(archive.len(), files);
            let (mut last, mut text) = (archive.by_index(files - 1).unwrap(), String::new());
            last.read_to_string(&mut text).unwrap();
            assert_eq!(text, (files - 1).to_string());
            assert_eq!(last.last_modified().unwrap().to_string(), "2027-06-12 18:03:10");
        }
    }
}
