//! Encodes a PNG one band of rows at a time, for images that are too large to hold in memory.

use std::{
    io::{self, Write},
    sync::mpsc::{Receiver, Sender, channel},
};

use png::{
    ColorType, Compression, Encoder, PixelDimensions, SrgbRenderingIntent, StreamWriter, Unit,
};

use crate::Raster;

const CHUNK_BYTES: usize = 64 << 10;

pub struct PngStream {
    /// The encoder, or `None` once the last row has been written.
    writer: Option<StreamWriter<'static, ChannelWriter>>,
    written: Receiver<Vec<u8>>,
    rows_left: u32,
}

/// A writer that sends its bytes to a channel. The `png` encoder owns its writer and gives no
/// access to it, so this is how the encoded bytes are collected.
struct ChannelWriter(Sender<Vec<u8>>);

impl Write for ChannelWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        _ = self.0.send(bytes.to_vec());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl PngStream {
    pub fn new(width: u32, height: u32) -> io::Result<Self> {
        Self::start(width, height, |_| {})
    }

    /// Starts a PNG that tells a printer its colour space, sRGB, and its dots per inch.
    pub fn for_print(width: u32, height: u32, dpi: u32) -> io::Result<Self> {
        let per_metre = (f64::from(dpi) / 0.0254).round() as u32;
        let density = PixelDimensions { xppu: per_metre, yppu: per_metre, unit: Unit::Meter };
        Self::start(width, height, |encoder| {
            encoder.set_pixel_dims(Some(density));
            encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
        })
    }

    fn start(
        width: u32,
        height: u32,
        add_metadata: impl FnOnce(&mut Encoder<ChannelWriter>),
    ) -> io::Result<Self> {
        let (output, written) = channel();
        let mut encoder = Encoder::new(ChannelWriter(output), width, height);
        encoder.set_color(ColorType::Rgba);
        encoder.set_compression(Compression::Fast);
        add_metadata(&mut encoder);
        let writer = encoder.write_header()?.into_stream_writer_with_size(CHUNK_BYTES)?;
        Ok(Self { writer: Some(writer), written, rows_left: height })
    }

    /// Encodes the next rows, and returns the bytes produced so far that have not been returned
    /// yet. The call that adds the last row also returns the end of the file.
    pub fn add_rows(&mut self, band: &Raster) -> io::Result<Vec<u8>> {
        self.writer.as_mut().ok_or(io::ErrorKind::WriteZero)?.write_all(band.rgba())?;
        self.rows_left -= band.height();
        if let Some(writer) = self.writer.take_if(|_| self.rows_left == 0) {
            writer.finish()?;
        }
        Ok(Vec::from_iter(self.written.try_iter()).concat())
    }
}
