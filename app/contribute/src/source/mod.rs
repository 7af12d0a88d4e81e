//! A chosen picture, decoded: in the browser if it can do so correctly, and otherwise on the server.

mod animation;
pub mod canvas;
mod decode;
mod mipmap;

use std::rc::Rc;

use tilewall_app_logic::contribute::{
    frame::CropFrame,
    overview::Overview,
    plan::{KeepSettings, SourceTraits, UploadPlan},
};
use tilewall_shared::crop::{
    Area, FileFormat, Pixels, RotateFlip, automatic::OVERVIEW_SIDE, reduced_to,
};
use tilewall_shared::taken::TakenAt;
use web_sys::Blob;

pub use self::{
    animation::Animation,
    decode::{CheckedFile, megabyte_limit},
};
use self::{
    canvas::Canvas,
    decode::{decode_bitmap, decode_on_server},
    mipmap::Mipmap,
};
use crate::{problem::Problem, transfer::TransferControl, words};

/// A thumbnail's long side in pixels. It is about the size of the largest one on screen.
const THUMBNAIL_SIDE: u32 = 448;
const THUMBNAIL_QUALITY: f64 = 0.8;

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
    pub overview: Overview,
    pub animation: Option<Rc<Animation>>,
    pub taken_at: Option<TakenAt>,
}

impl SourceImage {
    /// Decodes the file. `control` applies to the request, if the server has to decode it.
    pub async fn open(
        mut original: OriginalFile,
        control: &TransferControl,
    ) -> Result<Self, Problem> {
        let file = CheckedFile::read(&original.file).await?;
        let preview = match original.preview.take() {
            Some(preview) => preview,
            None => match Self::open_in_browser(original.clone(), &file).await? {
                Some(source) => return Ok(source),
                None => decode_on_server(&original.file, control).await?,
            },
        };
        let mipmap = decode_bitmap(&preview, RotateFlip::NONE).await.ok_or(words::UNREADABLE)?;
        Self::new(OriginalFile { preview: Some(preview), ..original }, &file, mipmap).await
    }

    /// Returns `None` if the server must decode the file.
    pub async fn open_in_browser(
        original: OriginalFile,
        file: &CheckedFile,
    ) -> Result<Option<Self>, Problem> {
        let Some(mipmap) = file.decode_in_browser().await? else { return Ok(None) };
        Self::new(original, file, mipmap).await.map(Some)
    }

    async fn new(
        original: OriginalFile,
        file: &CheckedFile,
        mut mipmap: Mipmap,
    ) -> Result<Self, Problem> {
        mipmap.can_read_pixels = canvas::can_read_back_pixels().await;
        let small = render_whole(&mipmap, OVERVIEW_SIDE).ok_or(words::UNREADABLE)?;
        let overview = Overview::new(small.size(), small.rgba().ok_or(words::UNREADABLE)?);
        small.reset((0, 0));
        let (animation, taken_at) = (file.animation.clone(), file.taken_at);
        Ok(Self { original, format: file.format, mipmap, overview, animation, taken_at })
    }

    /// Returns what would be uploaded and published with this crop, on a wall with these settings.
    pub fn plan(&self, frame: CropFrame, keep: KeepSettings) -> UploadPlan {
        let traits = SourceTraits {
            is_animation: self.animation.is_some(),
            is_preview: self.original.preview.is_some(),
            can_read_pixels: self.mipmap.can_read_pixels,
        };
        UploadPlan::new(frame, traits, keep)
    }

    /// Draws `area` of the rotated picture on a new canvas.
    pub fn render(&self, size: Pixels, turn: RotateFlip, area: Area) -> Option<Canvas> {
        let canvas = Canvas::new(size)?;
        self.mipmap.render(&canvas, turn, area);
        Some(canvas)
    }

    /// Encodes a small copy of the whole upright picture.
    pub async fn thumbnail(&self) -> Option<Blob> {
        encode_thumbnail(&self.mipmap, self.overview.view().is_opaque()).await
    }
}

fn render_whole(mipmap: &Mipmap, side: u32) -> Option<Canvas> {
    let canvas = Canvas::new(reduced_to(mipmap.size(), side))?;
    mipmap.render(&canvas, RotateFlip::NONE, Area::all(mipmap.size()));
    Some(canvas)
}

async fn encode_thumbnail(mipmap: &Mipmap, is_opaque: bool) -> Option<Blob> {
    let canvas = render_whole(mipmap, THUMBNAIL_SIDE)?;
    let file = if is_opaque { canvas.jpeg(THUMBNAIL_QUALITY).await } else { canvas.png().await };
    canvas.reset((0, 0));
    file
}
