//! Where packs are kept: one flat folder of immutable files.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use bytes::Bytes;
use opendal::{ErrorKind, Operator, services::Fs};

use crate::settings::Location;

pub struct Store {
    operator: Operator,
    /// Set when the store is on this machine's disk.
    folder: Option<PathBuf>,
    /// For messages. It holds no secret.
    name: String,
}

impl Store {
    pub fn open(location: &Location) -> Result<Self> {
        let Some(url) = &location.store else { return Self::on_disk(location.data.join("packs")) };
        match url::Url::parse(url).ok().and_then(|url| url.to_file_path().ok()) {
            Some(folder) => Self::on_disk(folder),
            None => {
                bail!("--store takes s3://bucket/prefix, webhdfs://host:port/path or file:///path")
            }
        }
    }

    fn on_disk(folder: PathBuf) -> Result<Self> {
        let name = folder.display().to_string();
        let root = folder.to_str().context("the store's path is not UTF-8")?;
        let operator = Operator::new(Fs::default().root(root))
            .with_context(|| format!("cannot open the store {name}"))?;
        Ok(Self { operator, folder: Some(folder), name })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Returns once the file is durable. A crash may leave a part of it under that name.
    pub async fn put(&self, file: &str, bytes: Bytes) -> Result<()> {
        self.operator
            .write(file, bytes)
            .await
            .with_context(|| format!("cannot write {file} to the store {}", self.name))?;
        self.sync_folder().await
    }

    /// The whole file, or `None` if there is none.
    pub async fn get(&self, file: &str) -> Result<Option<Bytes>> {
        match self.operator.read(file).await {
            Ok(bytes) => Ok(Some(bytes.to_bytes())),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).with_context(|| self.cannot_read(file)),
        }
    }

    /// As much of the range as the file has: nothing, if there is no such file.
    pub async fn read(&self, file: &str, range: Range<u64>) -> Result<Bytes> {
        if let Ok(bytes) = self.operator.read_with(file).range(range.clone()).await {
            return Ok(bytes.to_bytes());
        }
        // The file is missing or cut off, or the store is failing. Its length tells which.
        let end = range.end.min(self.length(file).await?.unwrap_or(0));
        if end <= range.start {
            return Ok(Bytes::new());
        }
        match self.operator.read_with(file).range(range.start..end).await {
            Ok(bytes) => Ok(bytes.to_bytes()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Bytes::new()),
            Err(error) => Err(error).with_context(|| self.cannot_read(file)),
        }
    }

    pub async fn length(&self, file: &str) -> Result<Option<u64>> {
        match self.operator.stat(file).await {
            Ok(metadata) => Ok(Some(metadata.content_length())),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).with_context(|| self.cannot_read(file)),
        }
    }

    /// Succeeds also if there is no such file.
    pub async fn delete(&self, file: &str) -> Result<()> {
        self.operator
            .delete(file)
            .await
            .with_context(|| format!("cannot delete {file} from the store {}", self.name))?;
        self.sync_folder().await
    }

    /// The names of all its files.
    pub async fn list(&self) -> Result<Vec<String>> {
        let entries = self
            .operator
            .list("/")
            .await
            .with_context(|| format!("cannot list the store {}", self.name))?;
        Ok(entries
            .iter()
            .filter(|entry| entry.metadata().is_file())
            .map(|entry| entry.name().to_owned())
            .collect())
    }

    fn cannot_read(&self, file: &str) -> String {
        format!("cannot read {file} from the store {}", self.name)
    }

    /// A new or deleted name is durable only once its folder is.
    async fn sync_folder(&self) -> Result<()> {
        if let Some(folder) = &self.folder {
            tokio::fs::File::open(folder).await?.sync_all().await?;
        }
        Ok(())
    }
}

pub fn pack_file(id: i64) -> String {
    format!("{id:010}.pack")
}

/// The id of the pack that a file's name stands for.
pub fn pack_id(file: &str) -> Option<i64> {
    file.strip_suffix(".pack")?.parse().ok().filter(|id| pack_file(*id) == file)
}
