//! A chosen picture, decoded: in the browser if it can do so correctly, and otherwise on the server.

mod animation;
pub mod canvas;
mod decode;
mod mipmap;

use tilewall_app_logic::contribute::{
    frame::CropFrame,
    overview::Overview,
    plan::{KeepSettings, SourceTraits, UploadPlan},
};
use tilewall_shared::{
    api::Site,
    crop::{Area, FileFormat, Pixels, RotateFlip, automatic::OVERVIEW_SIDE, reduced_to},
};
use web_sys::Blob;

pub use self::decode::megabyte_limit;
use self::{
    animation::Animation,
    canvas::Canvas,
    decode::{CheckedFile, decode_bitmap, decode_on_server},
    mipmap::Mipmap,
};
use crate::{problem::Problem, transfer::TransferControl, words};

/// The data from which a picture can be decoded again.
#[derive(Clone)]
pub struct OriginalFile {
    pub file: Blob,
    /// The server's rendering of a file that the browser cannot decode, kept to request it once.
    pub preview: Option<Blob>,
}

/// A decoded picture, ready to be cropped.
pub struct SourceImage {
    pub original: OriginalFile,
    pub format: FileFormat,
    /// The picture, or one frame of it if it is an animation.
    pub mipmap: Mipmap,
    pub animation: Option<Animation>,
}

impl SourceImage {
    /// Decodes the file. `control` applies to the request, if the server has to decode it.
    pub async fn open(
        mut original: OriginalFile,
        control: &TransferControl,
    ) -> Result<Self, Problem> {
        let file = CheckedFile::read(&original.file).await?;
        let mut mipmap = match &original.preview {
            Some(preview) => decode_bitmap(preview, RotateFlip::NONE).await,
            None => file.decode_in_browser().await?,
        };
        if mipmap.is_none() && original.preview.is_none() {
            let preview = original.preview.insert(decode_on_server(&original.file, control).await?);
            mipmap = decode_bitmap(preview, RotateFlip::NONE).await;
        }
        let mut mipmap = mipmap.ok_or(words::UNREADABLE)?;
        mipmap.can_read_pixels = canvas::can_read_back_pixels().await;
        Ok(Self { original, format: file.format, mipmap, animation: file.animation })
    }

    /// Returns what would be uploaded and published with this crop, on a wall with these settings.
    pub fn plan(&self, frame: CropFrame, site: &Site) -> UploadPlan {
        let traits = SourceTraits {
            is_animation: self.animation.is_some(),
            is_preview: self.original.preview.is_some(),
            can_read_pixels: self.mipmap.can_read_pixels,
        };
        let keep = KeepSettings { pixels: site.keep_pixels, animations: site.animations };
        UploadPlan::new(frame, traits, keep)
    }

    /// Draws `area` of the rotated picture on a new canvas.
    pub fn render(&self, size: Pixels, turn: RotateFlip, area: Area) -> Option<Canvas> {
        let canvas = Canvas::new(size)?;
        self.mipmap.render(&canvas, turn, area);
        Some(canvas)
    }

    pub fn overview(&self) -> Option<Overview> {
        let size = reduced_to(self.mipmap.size(), OVERVIEW_SIDE);
        let canvas = self.render(size, RotateFlip::NONE, Area::all(self.mipmap.size()))?;
        Some(Overview::new(size, canvas.rgba()?))
    }
}
