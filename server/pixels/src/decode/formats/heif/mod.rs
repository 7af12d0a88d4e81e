//! Decodes HEIC and AVIF, which are two codecs in the same HEIF container. Only the header is read
//! outside the child process.
//!
//! `heic-rs` parses the container and converts planes to RGB. Its own `decode` is not used, because
//! that rejects AVIF, holds every tile of a photograph at once, and fails on 4:2:2 and 4:4:4.

mod assemble;
mod av1;
mod hevc;

use heic_rs::{
    Brand, MatrixCoefficients, Mirror, Nclx, Range, Rotation, Transform, context::Context,
    ftyp::FileType, transform,
};
use tilewall_shared::crop::RotateFlip;

use crate::decode::{
    bitmap::Bitmap,
    channels::Channels,
    colour::{ColourSpace, SrgbTransform},
    error::Error,
    job::{DecodeCost, DecodeJob, TIMEOUT_SECONDS},
    limits::DecodeLimits,
    plan::SourceKind,
    request::{Decoded, Target},
};

/// The memory needed in the worst case, a 10-bit 4:4:4 image that is not a grid. It is held as the
/// codec's planes, our copy of them, RGB and RGBA.
const BYTES_PER_PIXEL: u64 = 18;

pub(crate) fn open(
    file: &[u8],
    target: Target,
    limits: DecodeLimits,
) -> Result<DecodeJob<'_>, Error> {
    let container = parse_container(file)?;
    let primary = container.meta.primary;
    let pixels = limits.check_pixels(container.coded_size(primary, &container.props(primary)?)?)?;
    // The bitstream declares its own dimensions, which can differ from the ones checked above.
    let bytes = pixels * BYTES_PER_PIXEL + 3 * target.result_bytes(pixels);
    let cost = DecodeCost::Capped { bytes, seconds: TIMEOUT_SECONDS };
    Ok(DecodeJob::new(cost, move || decode(file, target)))
}

fn decode(file: &[u8], target: Target) -> Result<Decoded, Error> {
    let container = parse_container(file)?;
    let properties = container.props(container.meta.primary)?;
    let (mut image, colours) = assemble::primary_image(&container)?;

    // The container's transforms define the orientation. Any Exif orientation only repeats them.
    let mut orientation = RotateFlip::NONE;
    for step in &properties.transforms {
        orientation = orientation.then(match *step {
            Transform::Crop(aperture) => {
                image = transform::crop(image, aperture)?;
                RotateFlip::NONE
            }
            Transform::Rotate(Rotation::None) => RotateFlip::NONE,
            Transform::Rotate(Rotation::Ccw90) => RotateFlip::ANTICLOCKWISE,
            Transform::Rotate(Rotation::Ccw180) => RotateFlip::new(false, 2),
            Transform::Rotate(_) => RotateFlip::CLOCKWISE,
            // `heic-rs` names the mirror axes as the standard's first edition does. The second
            // edition, libheif and libavif have them the other way round.
            Transform::Mirror(Mirror::LeftRight) => RotateFlip::FLIP_VERTICAL,
            Transform::Mirror(Mirror::TopBottom) => RotateFlip::FLIP_HORIZONTAL,
        });
    }
    let space = match properties.icc {
        Some(icc) => ColourSpace::Icc(icc.to_vec()),
        None => ColourSpace::Cicp { primaries: colours.primaries, transfer: colours.transfer },
    };
    let to_srgb = SrgbTransform::new(space, Channels::Rgba);
    let size = (image.width, image.height);
    let plan = target.plan(size, orientation, SourceKind::Lossy)?;
    let bitmap = Bitmap { size, channels: Channels::Rgba, samples: image.data, to_srgb };
    plan.apply(bitmap)
}

/// Parses the container. The file's brand is ignored, because each item declares its own codec.
fn parse_container(file: &[u8]) -> Result<Context<'_>, Error> {
    let brand = Brand::Mif1;
    let ftyp = FileType { major: brand, effective: brand, minor_version: 0, compatible_count: 0 };
    Ok(Context { file, ftyp, meta: heic_rs::meta::parse(file)? })
}

/// Builds a colour description from the H.273 code points in a bitstream.
fn nclx([primaries, transfer, matrix_code]: [u16; 3], is_full_range: bool) -> Nclx {
    let range = if is_full_range { Range::Full } else { Range::Limited };
    Nclx {
        primaries,
        transfer,
        matrix: MatrixCoefficients::from_code(matrix_code),
        matrix_code,
        range,
    }
}

impl From<heic_rs::Error> for Error {
    fn from(error: heic_rs::Error) -> Self {
        match error {
            heic_rs::Error::Unsupported(_) => Self::RareKind("HEIF".into()),
            _ => Self::Damaged,
        }
    }
}
