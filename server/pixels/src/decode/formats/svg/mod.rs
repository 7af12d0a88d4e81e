//! Renders SVG directly at the target size, in the child process.

mod bitmaps;
mod calc;
mod css;
mod restyle;
mod values;

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Mutex},
};

use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{
        self, FontResolver, FontdbResolver, ImageHrefResolver, ImageKind, Options, Resolvers, Tree,
        fontdb::Database,
    },
};
use tilewall_shared::crop::{FileFormat, RotateFlip};

use self::bitmaps::{BitmapSizes, DecodeBitmap};
use crate::decode::{
    cut::Cut,
    error::Error,
    job::{DecodeCost, DecodeJob},
    plan::SourceKind,
    request::{Decoded, Target},
};

/// An SVG has no size in pixels, so its crop is planned as if its longer side had this many. The
/// value exceeds the size of any result, which makes rounding to whole pixels harmless.
const NOMINAL_SIDE: f32 = 65536.0;

/// The longest side of an SVG's full picture.
const MAX_KEPT_SIDE: u32 = 2048;
/// The memory allowed for an SVG's tree, layers and embedded photographs.
const RENDER_BYTES: u64 = 192 << 20;
/// The time limit. A legitimate SVG renders in well under a second.
const TIMEOUT_SECONDS: u64 = 10;

pub(crate) fn open<'a>(
    file: &'a [u8],
    mut target: Target,
    decode: Box<DecodeBitmap<'a>>,
) -> DecodeJob<'a> {
    if let Target::Picture(request) = &mut target {
        request.keep.pixels = request.keep.pixels.min(MAX_KEPT_SIDE);
    }
    let bytes = RENDER_BYTES + 3 * file.len() as u64 + 3 * target.result_bytes(u64::MAX);
    let cost = DecodeCost::Capped { bytes, seconds: TIMEOUT_SECONDS };
    DecodeJob::new(cost, move || render(file, target, &decode))
}

fn render(file: &[u8], target: Target, decode: &DecodeBitmap) -> Result<Decoded, Error> {
    let fonts = FontdbResolver::new(system_fonts);
    // The first parse only collects the embedded bitmaps. Labelling them all as PNG is harmless,
    // because `usvg` reads their sizes from their bytes.
    let bitmaps = Mutex::new(HashSet::new());
    let tree = parse(file, &fonts, &|bitmap| {
        bitmaps.lock().ok()?.insert(bitmap.clone());
        Some(ImageKind::PNG(bitmap))
    })?;

    let (width, height) = (tree.size().width(), tree.size().height());
    let zoom = NOMINAL_SIDE / width.max(height);
    let nominal = |length: f32| ((length * zoom).round() as u32).max(1);
    let plan =
        target.plan((nominal(width), nominal(height)), RotateFlip::NONE, SourceKind::Vector)?;
    let bitmaps = bitmaps.into_inner().expect("nothing panics while it is locked");

    plan.draw(|&Cut { from, scaled: (across, down), .. }| {
        let transform = Transform::from_scale(zoom, zoom)
            .post_translate(-from.x as f32, -from.y as f32)
            .post_scale(across as f32 / from.width as f32, down as f32 / from.height as f32);
        let mut canvas = Pixmap::new(across, down).expect("a cut is never empty");
        if bitmaps.is_empty() {
            resvg::render(&tree, transform, &mut canvas.as_mut());
            return Ok(canvas.take_demultiplied());
        }
        let (mut sizes, mut prepared) = (BitmapSizes::default(), HashMap::new());
        sizes.measure(tree.root(), transform);
        for bitmap in &bitmaps {
            match sizes.prepare(bitmap, decode) {
                Ok(image) => drop(prepared.insert(bitmap, image)),
                // Browsers also skip an unreadable bitmap and draw the rest.
                Err(Error::NotAPicture | Error::Damaged | Error::Unsupported(_)) => {}
                Err(error) => return Err(error),
            }
        }
        let with_bitmaps = parse(file, &fonts, &|bitmap| prepared.get(&bitmap).cloned())?;
        resvg::render(&with_bitmaps, transform, &mut canvas.as_mut());
        Ok(canvas.take_demultiplied())
    })
}

/// `resolve_bitmap` returns the image to draw for each embedded file that is not SVG.
fn parse(
    file: &[u8],
    font: &dyn FontResolver,
    resolve_bitmap: &(dyn Fn(Arc<Vec<u8>>) -> Option<ImageKind> + Sync),
) -> Result<Tree, Error> {
    let image_href = ImageHrefResolver {
        // The format is detected from the bytes, because media types are unreliable: Photoshop
        // writes `img/png`.
        resolve_data: Box::new(|_, embedded, _, outer| match FileFormat::detect(&embedded)? {
            FileFormat::Svg => {
                parse(&embedded, outer.font, resolve_bitmap).ok().map(ImageKind::SVG)
            }
            _ => resolve_bitmap(embedded),
        }),
        // Every other `href` is ignored. The default resolver would open it as a local file.
        resolve_string: Box::new(|_, _, _| None),
    };
    let xml = restyle::restyle(file).ok_or(Error::Damaged)?;
    Ok(Tree::from_str(&xml, &Options::default(), &Resolvers { image_href, font })?)
}

impl From<usvg::Error> for Error {
    fn from(_: usvg::Error) -> Self {
        Self::Damaged
    }
}

/// Loads the system's fonts, and maps the generic families to installed ones. By default each maps
/// to one fixed font, and text disappears if that font is missing.
fn system_fonts() -> Database {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let installed: Vec<_> =
        fonts.faces().filter_map(|face| Some(face.families.first()?.0.clone())).collect();
    let choose = |preferred: [&str; 3]| {
        let found =
            preferred.iter().find_map(|name| installed.iter().find(|family| family == name));
        found.or(installed.first()).cloned().unwrap_or_default()
    };
    fonts.set_serif_family(choose(["Times New Roman", "Liberation Serif", "DejaVu Serif"]));
    fonts.set_sans_serif_family(choose(["Arial", "Liberation Sans", "DejaVu Sans"]));
    fonts.set_monospace_family(choose(["Courier New", "Liberation Mono", "DejaVu Sans Mono"]));
    fonts
}
