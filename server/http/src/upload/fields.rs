//! The text fields of the upload form.

use tilewall_pixels::decode::Cropping;
use tilewall_shared::{
    crop::{Area, Crop, CropMode, RotateFlip},
    grid::{Size, TilePos},
    refusal::{Field, Refusal},
    taken::TakenAt,
};

#[derive(Default, utoipa::ToSchema)]
pub(crate) struct UploadFields {
    /// The picture's width in tiles.
    #[schema(value_type = Option<u32>, default = 1)]
    pub width: Option<String>,
    /// The picture's height in tiles.
    #[schema(value_type = Option<u32>, default = 1)]
    pub height: Option<String>,
    pub caption: Option<String>,
    pub author: Option<String>,
    pub link: Option<String>,
    /// The licence shown to the contributor. If the wall's licence now differs, the status is 409.
    pub licence: Option<String>,
    /// The area to keep, as `x,y,width,height` in fractions of the upright picture after `flip` and
    /// `rotate`. Any part outside the picture is transparent, and nothing outside the area is kept.
    #[schema(example = "0.25,0,0.5,1")]
    pub crop: Option<String>,
    /// Like `crop`, but it only chooses what the tiles show. The full picture stays whole.
    #[schema(example = "0.25,0,0.5,1")]
    pub window: Option<String>,
    /// How the picture is fitted to its tiles if there is no `crop` or `window`.
    #[schema(value_type = Option<CropMode>)]
    pub crop_mode: Option<String>,
    /// Mirrors the picture left to right, before `rotate`. Requires `crop` or `window`.
    #[schema(value_type = Option<bool>)]
    pub flip: Option<String>,
    /// Rotates the picture by 0, 90, 180 or 270 degrees clockwise. Requires `crop` or `window`.
    #[schema(value_type = Option<u32>)]
    pub rotate: Option<String>,
    /// When the photo was taken, by the camera's clock. By default the file's Exif says.
    #[schema(example = "2027-06-12T18:03:11")]
    pub taken_at: Option<String>,
    /// A tile, as `x,y`. The picture takes the nearest free place that touches another picture, or
    /// the ordinary place if that part of the wall is full.
    #[schema(example = "120,45")]
    pub near: Option<String>,
    /// 16 to 128 random characters. Pictures with the same `batch` and `near` are placed touching
    /// each other. Keep it secret, since anyone who has it can join the batch.
    pub batch: Option<String>,
}

impl UploadFields {
    pub(crate) fn size(&self) -> Result<Size, Refusal> {
        let side = |name, field| {
            non_blank(field)
                .map_or(Ok(1), str::parse)
                .map_err(|_invalid| Refusal::SideNotWhole { field: name })
        };
        Ok(Size::new(side(Field::Width, &self.width)?, side(Field::Height, &self.height)?))
    }

    pub(crate) fn cropping(&self) -> Result<Cropping, Refusal> {
        let mirrored = non_blank(&self.flip)
            .map_or(Ok(false), str::parse)
            .map_err(|_invalid| Refusal::BadFlip)?;
        let degrees = non_blank(&self.rotate).unwrap_or("0");
        let quarters = ["0", "90", "180", "270"].iter().position(|known| *known == degrees);
        let turn = RotateFlip::new(mirrored, quarters.ok_or(Refusal::BadRotation)? as u8);
        match [&self.crop, &self.window, &self.crop_mode].map(non_blank) {
            [Some(area), None, None] => {
                Ok(Cropping::Deliberate(Crop { turn, window: parse_area(area)? }))
            }
            [None, Some(area), None] => {
                Ok(Cropping::Window(Crop { turn, window: parse_area(area)? }))
            }
            [None, None, _] if turn != RotateFlip::NONE => Err(Refusal::TurnWithoutCrop),
            [None, None, mode] => {
                let mode = mode.map_or(Ok(CropMode::default()), str::parse);
                mode.map(Cropping::Mode).map_err(|_unknown| Refusal::BadCropMode)
            }
            _ => Err(Refusal::TwoCrops),
        }
    }

    pub(crate) fn taken(&self) -> Result<Option<TakenAt>, Refusal> {
        non_blank(&self.taken_at).map(str::parse).transpose()
    }

    pub(crate) fn near(&self) -> Result<Option<TilePos>, Refusal> {
        non_blank(&self.near).map(str::parse).transpose()
    }

    pub(crate) fn batch(&self) -> Result<Option<&str>, Refusal> {
        match non_blank(&self.batch) {
            Some(batch) if !(16..=128).contains(&batch.len()) => Err(Refusal::BadBatch),
            batch => Ok(batch),
        }
    }

    /// Fails if the contributor was shown a licence other than `current`. Whitespace is ignored,
    /// because browsers send every line break in a form as CRLF.
    pub(crate) fn check_licence(&self, current: &str) -> Result<(), Refusal> {
        let differs = |shown: &str| shown.split_whitespace().ne(current.split_whitespace());
        if self.licence.as_deref().is_some_and(differs) {
            return Err(Refusal::LicenceChanged);
        }
        Ok(())
    }
}

fn parse_area(numbers: &str) -> Result<Area, Refusal> {
    let numbers: Result<Vec<f64>, _> =
        numbers.split(',').map(|number| number.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x, y, width, height]) => Ok(Area { x, y, width, height }),
        _ => Err(Refusal::BadCrop),
    }
}

fn non_blank(field: &Option<String>) -> Option<&str> {
    field.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
