//! Checks a chosen file and decodes it, in the browser or on the server.

use std::rc::Rc;

use js_sys::{Array, Promise, Uint8Array};
use tilewall_app_logic::contribute::inspect::{Inspection, inspect, is_video};
use tilewall_shared::{
    crop::{FileFormat, RotateFlip, Timeline},
    taken::TakenAt,
};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, FormData, HtmlImageElement, Url};

use super::{
    animation::Animation,
    canvas::{self, Canvas},
    encode_thumbnail,
    mipmap::Mipmap,
};
use crate::{
    problem::Problem,
    site::site,
    transfer::{self, TransferControl},
    words,
};

/// The long side, in pixels, at which an SVG is rasterised. It leaves room to zoom in.
const SVG_SIDE: f64 = 2048.0;

/// A file that is a picture, and is within the wall's size limit.
pub struct CheckedFile {
    pub format: FileFormat,
    pub animation: Option<Rc<Animation>>,
    pub taken_at: Option<TakenAt>,
    /// The file, modified so that all browsers decode it alike.
    blob: Blob,
    orientation: RotateFlip,
    needs_server: bool,
}

impl CheckedFile {
    pub async fn read(file: &Blob) -> Result<Self, Problem> {
        // A video is usually over the size limit as well, which is the less helpful reason.
        let head = file.slice_with_i32_and_i32(0, FileFormat::HEAD_BYTES as i32);
        if is_video(&read_bytes(&head.map_err(|_browser_error| words::UNREADABLE)?).await?) {
            return Err(words::IS_VIDEO.into());
        }
        if file.size() > site().limits.file_bytes as f64 {
            return Err(Problem::of(words::FileTooLarge { megabytes: megabyte_limit() }));
        }
        let mut bytes = read_bytes(file).await?;
        let format = FileFormat::detect(&bytes).ok_or(words::NOT_A_PICTURE)?;
        let inspection = inspect(format, &mut bytes);
        let orientation = match inspection {
            Inspection::Truncated => return Err(words::CUT_OFF.into()),
            Inspection::Orientation(turn) => turn,
            Inspection::BrowserSafe | Inspection::NeedsServer => RotateFlip::NONE,
        };
        // Copying a photograph that `inspect` has not modified would only fill the phone's memory.
        let blob = match format {
            FileFormat::Jpeg | FileFormat::Heif => file.slice().ok(),
            _ => to_blob(&bytes, format),
        };
        let blob = blob.ok_or(words::UNREADABLE)?;
        let animation = Timeline::of(&bytes)
            .and_then(|timeline| Animation::new(&blob, orientation, &timeline))
            .map(Rc::new);
        // A canvas can draw only an animation's first frame, which may be blank. The server returns
        // the frame that it would choose for the tiles.
        let needs_server = inspection == Inspection::NeedsServer || animation.is_some();
        Ok(Self {
            format,
            animation,
            taken_at: TakenAt::from_file(&bytes),
            blob,
            orientation,
            needs_server,
        })
    }

    /// Makes a thumbnail of a file that the server must decode, if the browser can show it at all.
    pub async fn rough_thumbnail(&self) -> Option<Blob> {
        encode_thumbnail(
            &decode_bitmap(&self.blob, self.orientation).await?,
            self.format == FileFormat::Jpeg,
        )
        .await
    }

    /// Returns `None` if the server must decode the file.
    pub async fn decode_in_browser(&self) -> Result<Option<Mipmap>, Problem> {
        if self.needs_server {
            return Ok(None);
        }
        let Some(image) = load_image_element(&self.blob).await else {
            return match self.format {
                FileFormat::Unsupported(format) => Err(Problem::of(words::Unsupported { format })),
                _ => Ok(None),
            };
        };
        if self.format == FileFormat::Svg {
            return Ok(rasterise_svg(&image));
        }
        let limit = site().limits.megapixels;
        if f64::from(image.natural_width()) * f64::from(image.natural_height())
            > f64::from(limit) * 1e6
        {
            return Err(Problem::of(words::TooManyPixels { megapixels: limit }));
        }
        Ok(decode_bitmap(&self.blob, self.orientation).await)
    }
}

async fn read_bytes(file: &Blob) -> Result<Vec<u8>, Problem> {
    let bytes = JsFuture::from(file.array_buffer()).await;
    Ok(Uint8Array::new(&bytes.map_err(|_browser_error| words::UNREADABLE)?).to_vec())
}

/// Returns the file size limit in MB, or in MiB if it is a whole number of those.
pub fn megabyte_limit() -> f64 {
    let bytes = site().limits.file_bytes;
    bytes as f64 / if bytes.is_multiple_of(1 << 20) { 1_048_576.0 } else { 1e6 }
}

/// Sets the MIME type from the content. The file's own type comes from its name and may be wrong.
fn to_blob(bytes: &[u8], format: FileFormat) -> Option<Blob> {
    let options = BlobPropertyBag::new();
    options.set_type(if format == FileFormat::Svg { "image/svg+xml" } else { "" });
    let parts = Array::of1(&Uint8Array::from(bytes));
    Blob::new_with_u8_array_sequence_and_options(&parts, &options).ok()
}

/// Loads the file into a detached `<img>`, which reveals its size without decoding the pixels.
async fn load_image_element(file: &Blob) -> Option<HtmlImageElement> {
    let (image, url) =
        (HtmlImageElement::new().ok()?, Url::create_object_url_with_blob(file).ok()?);
    let settled = Promise::new(&mut |resolve, _| {
        image.set_onload(Some(&resolve));
        image.set_onerror(Some(&resolve));
    });
    image.set_src(&url);
    _ = JsFuture::from(settled).await;
    _ = Url::revoke_object_url(&url);
    (image.natural_width() > 0 && image.natural_height() > 0).then_some(image)
}

pub async fn decode_bitmap(file: &Blob, turn: RotateFlip) -> Option<Mipmap> {
    let bitmap = canvas::decode(file).await?;
    let size = (bitmap.width(), bitmap.height());
    Mipmap::new(bitmap.into(), size, turn)
}

fn rasterise_svg(image: &HtmlImageElement) -> Option<Mipmap> {
    let (width, height) = (image.natural_width(), image.natural_height());
    let enlarge = |length| (f64::from(length) * SVG_SIDE / f64::from(width.max(height))).ceil();
    let size = (enlarge(width) as u32, enlarge(height) as u32);
    let canvas = Canvas::new(size)?;
    canvas.draw_stretched(image);
    // An SVG that contains HTML taints the canvas, which makes it unreadable.
    canvas.context.get_image_data(0.0, 0.0, 1.0, 1.0).ok()?;
    Mipmap::new(canvas.element.into(), size, RotateFlip::NONE)
}

pub async fn decode_on_server(file: &Blob, control: &TransferControl) -> Result<Blob, Problem> {
    let form = FormData::new().map_err(|_browser_error| words::UNREADABLE)?;
    transfer::attach(&form, file);
    transfer::post("/api/previews", &form, None, control)
        .await
        .map_err(|failure| failure.error.into())
}
