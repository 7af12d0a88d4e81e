//! A folder of copies from a remote store, with a limit on its size.
//!
//! The folder is its own index, so processes can share it and anyone may delete it. Nothing is
//! synced: a reader checks what it gets.

use std::{
    fs::{self, DirBuilder, File},
    io::{self, ErrorKind},
    ops::Range,
    os::unix::fs::{DirBuilderExt, FileExt, MetadataExt},
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, SystemTime},
};

use anyhow::Result;
use bytes::Bytes;

/// All of its methods but [`Self::share`] block.
pub struct DiskCache {
    folder: PathBuf,
    limit: u64,
    /// Free disk that it leaves alone.
    reserve: u64,
    /// What the folder held when it was last listed, and what this process has added since.
    bytes: AtomicU64,
    fetching: moka::future::Cache<String, Bytes>,
}

impl DiskCache {
    pub fn new(folder: PathBuf, limit: u64, reserve: u64) -> Self {
        let fetching = moka::future::Cache::builder().time_to_live(Duration::from_secs(1)).build();
        // Counting it as full makes the first write list it.
        Self { folder, limit, reserve, bytes: AtomicU64::new(limit), fetching }
    }

    pub fn is_on(&self) -> bool {
        self.limit > 0
    }

    /// Those who fetch the same file at the same time get the outcome of one fetch.
    pub async fn share(
        &self,
        name: &str,
        fetch: impl Future<Output = Result<Bytes>>,
    ) -> Result<Bytes> {
        let outcome = self.fetching.try_get_with_by_ref(name, fetch).await;
        self.fetching.invalidate(name).await;
        Ok(outcome.map_err(crate::refusal::Shared)?)
    }

    pub fn read(&self, name: &str, range: Range<u64>) -> io::Result<Bytes> {
        let file = File::open(self.folder.join(name))?;
        let mut bytes = vec![0; (range.end - range.start) as usize];
        file.read_exact_at(&mut bytes, range.start)?;
        file.set_modified(SystemTime::now())?;
        Ok(bytes.into())
    }

    /// Makes the name exist. If it is removed before [`Self::fill`], the bytes go nowhere.
    pub fn create(&self, name: &str) -> io::Result<File> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.folder)?;
        File::options().write(true).create(true).truncate(false).open(self.folder.join(name))
    }

    /// Leaves the file empty if there is no room for it.
    pub fn fill(&self, file: &File, bytes: &[u8]) -> io::Result<()> {
        let (size, disk) = (bytes.len() as u64, rustix::fs::fstatvfs(file)?);
        if size > self.limit || disk.f_bavail * disk.f_frsize < self.reserve + size {
            return Ok(());
        }
        file.write_all_at(bytes, 0)?;
        if self.bytes.fetch_add(size, Ordering::Relaxed) + size > self.limit {
            self.trim()?;
        }
        Ok(())
    }

    pub fn names(&self) -> io::Result<Vec<String>> {
        match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            entries => {
                entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
            }
        }
    }

    pub fn remove(&self, name: &str) -> io::Result<()> {
        match fs::remove_file(self.folder.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            outcome => outcome,
        }
    }

    /// Removes the files that were used longest ago. It frees a tenth, so that it is rarely needed.
    pub fn trim(&self) -> io::Result<()> {
        let describe = |name: String| {
            let file = fs::metadata(self.folder.join(&name)).ok()?;
            Some((file.modified().ok()?, file.len().max(file.blocks() * 512), name))
        };
        let mut files: Vec<_> = self.names()?.into_iter().filter_map(describe).collect();
        let mut total: u64 = files.iter().map(|(_, size, _)| size).sum();
        if total > self.limit {
            files.sort_unstable();
            for (_, size, name) in files {
                if total <= self.limit / 10 * 9 {
                    break;
                }
                self.remove(&name)?;
                total -= size;
            }
        }
        self.bytes.store(total, Ordering::Relaxed);
        metrics::gauge!("tilewall_disk_cache_bytes").set(total as f64);
        Ok(())
    }
}
