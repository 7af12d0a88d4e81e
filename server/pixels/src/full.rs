//! Encodes a full picture and its renditions, and decodes what review needs of it.

use tilewall_shared::{
    crop::reduced_to,
    full::{FullFile, FullPicture, SAMPLE_FRAME_SIDE},
    taken::TakenAt,
};

use crate::{DamagedImage, EncodeError, Raster};

const PHOTO_QUALITY: u8 = 90;
const RENDITION_QUALITY: u8 = 78;
/// Up to this many pixels, a rendition of flat art is lossless. It is as small as a lossy one then.
const MAX_LOSSLESS_RENDITION_PIXELS: u32 = 256 * 256;

/// A full picture's files, ready to be stored.
#[derive(Debug)]
pub struct EncodedFull {
    pub description: FullPicture,
    pub files: Vec<(FullFile, Vec<u8>)>,
    pub taken: Option<TakenAt>,
}

impl EncodedFull {
    /// Encodes the picture, and each of its halvings. Storing those costs a quarter more space, and
    /// saves decoding a whole photograph for each thumbnail.
    pub(crate) fn of_still(
        description: FullPicture,
        mut still: Raster,
    ) -> Result<Self, EncodeError> {
        let mut files = Vec::new();
        for (file, size) in description.stills() {
            let is_main = file == FullFile::Still(0);
            if !is_main {
                still = still.resized(size);
            }
            let bytes = match (description.lossless, is_main) {
                (true, true) => still.to_compact_webp()?,
                (true, false) => still.to_lossy_webp()?,
                (false, true) => still.to_photo_jpeg(PHOTO_QUALITY),
                (false, false) => still.to_photo_jpeg(RENDITION_QUALITY),
            };
            files.push((file, bytes));
        }
        Ok(Self { description, files, taken: None })
    }

    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|(_, bytes)| bytes.len() as u64).sum()
    }

    /// Returns the images that [`review_files`] lists, as [`decode_for_review`] does.
    pub fn for_review(&self) -> Result<Vec<Raster>, DamagedImage> {
        let find = |wanted| self.files.iter().find(|(file, _)| *file == wanted);
        let files = review_files(self.description).filter_map(find);
        decode_for_review(self.description, files.map(|(file, bytes)| (*file, &bytes[..])))
    }
}

/// Returns the files in which the blocklist and the model see a full picture.
pub fn review_files(full: FullPicture) -> impl Iterator<Item = FullFile> {
    full.stills()
        .last()
        .map(|(file, _)| file)
        .into_iter()
        .chain(full.animated.then_some(FullFile::Frames))
}

/// Decodes the [`review_files`] into the whole picture, followed by any sample frames.
pub fn decode_for_review<'a>(
    full: FullPicture,
    files: impl Iterator<Item = (FullFile, &'a [u8])>,
) -> Result<Vec<Raster>, DamagedImage> {
    let mut images = Vec::new();
    for (file, bytes) in files {
        let image = Raster::from_full_file(bytes)?;
        if file == FullFile::Frames {
            let (width, height) = reduced_to(full.size(), SAMPLE_FRAME_SIDE);
            let lefts = (0..image.width()).step_by(width as usize);
            images.extend(lefts.map(|left| image.crop(left.into(), 0, width, height)));
        } else {
            images.push(image);
        }
    }
    Ok(images)
}

impl Raster {
    /// Encodes a rendition whose long side is at most `side`: a photograph as JPEG, and flat art or
    /// transparency as WebP.
    pub fn to_rendition(&self, side: u32) -> Result<Vec<u8>, EncodeError> {
        let (is_flat, image) = (self.view().is_flat_art(), self.reduced_to(side));
        if is_flat && image.width() * image.height() <= MAX_LOSSLESS_RENDITION_PIXELS {
            image.to_compact_webp()
        } else if is_flat || !image.view().is_opaque() {
            image.to_lossy_webp()
        } else {
            Ok(image.to_photo_jpeg(RENDITION_QUALITY))
        }
    }
}

/// Returns the media type of a rendition, or of a full picture's file, from its first bytes.
pub fn media_type(bytes: &[u8]) -> &'static str {
    if bytes.starts_with(b"RIFF") { "image/webp" } else { "image/jpeg" }
}
