//! Runs the decoder off the async threads, a few files at a time.

use std::sync::Arc;

use anyhow::Result;
use bytes::Bytes;
use tilewall_pixels::decode::{self, Decoder};
use tilewall_shared::grid::Size;
use tokio::sync::Semaphore;

use crate::{
    core::{blocking, cores},
    pictures::{Prepared, text::Text},
    refusal::Refusal,
    settings::{MB, Settings},
};

pub fn decoder(settings: &Settings) -> Decoder {
    let (limits, tuning) = (&settings.limits, &settings.tuning);
    Decoder::new(decode::Limits {
        file_bytes: limits.max_file_mb * MB,
        megapixels: limits.max_megapixels,
        memory_bytes: tuning.decode_mb * MB,
    })
}

pub struct Decoding {
    decoder: Arc<Decoder>,
    threads: Arc<Semaphore>,
}

impl Decoding {
    pub fn new(settings: &Settings) -> Self {
        Self {
            decoder: Arc::new(decoder(settings)),
            threads: Arc::new(Semaphore::new(2 * cores())),
        }
    }

    pub async fn prepare(&self, file: Bytes, size: Size, text: Text) -> Result<Prepared> {
        let (decoder, thread) = (self.decoder.clone(), self.threads.clone().acquire_owned().await?);
        let prepared = blocking(move || {
            let _thread = thread;
            decoder.decode(&file, size).map(|pixels| Prepared::new(&pixels, text))
        });
        Ok(prepared.await?.map_err(|error| Refusal::new(422, error.code(), error.to_string()))?)
    }
}
