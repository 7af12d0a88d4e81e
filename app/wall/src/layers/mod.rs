//! The layers painted over the chunks: first the cover, and then a mask in the wall's background
//! colour over each tile that is empty, or was empty at the moment shown.

pub mod maps;

use tilewall_shared::{
    api::Wall,
    cover::CoverBlend,
    crop,
    grid::{ChunkId, Rect},
    history::Moment,
};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use self::maps::HistoryMaps;
use crate::{
    logic::{
        camera::Camera,
        history::{overview_map, visible_maps},
        patches::plan_patches,
    },
    painter,
    site::site,
    source::Bitmap,
};

#[derive(Default)]
pub struct Layers {
    pub cover: Option<Bitmap>,
    /// The rectangles of the landmarks, which the cover does not tint.
    pub landmark_rects: Vec<Rect>,
    pub open_place: Option<Rect>,
    pub maps: HistoryMaps,
    /// The moment shown, or `None` while the timeline is closed.
    pub moment: Option<Moment>,
}

/// Returns the cover's opacity at the camera's zoom, or `None` if no cover is visible.
pub fn cover_blend(camera: Camera, wall: Wall) -> Option<CoverBlend> {
    let site = site();
    site.cover.as_ref()?;
    CoverBlend::full(site.cover_strength).faded(
        wall,
        camera.pose.zoom,
        camera.whole_wall_pose().zoom,
    )
}

impl Layers {
    /// Returns the history maps that a camera needs. The map of the whole wall is the fallback for
    /// the others, supplies timeline stops, and is used by the minimap.
    pub fn needed_maps(&self, camera: Camera, wall: Wall) -> Vec<ChunkId> {
        let is_visible = self.is_visible(camera, wall);
        let mut needed = if is_visible { visible_maps(camera) } else { Vec::new() };
        needed.extend((is_visible || site().cover.is_some()).then(|| overview_map(camera)));
        needed
    }

    /// Returns whether any layer is painted over the chunks for this camera.
    pub fn is_visible(&self, camera: Camera, wall: Wall) -> bool {
        self.moment.is_some() || cover_blend(camera, wall).is_some()
    }

    pub fn is_cover_missing(&self, camera: Camera, wall: Wall) -> bool {
        self.cover.is_none() && cover_blend(camera, wall).is_some()
    }

    pub fn paint(&mut self, canvas: &HtmlCanvasElement, camera: Camera, wall: Wall) {
        let blend = cover_blend(camera, wall).filter(|_| self.maps.is_loaded(overview_map(camera)));
        let cover = self.cover.as_ref().zip(blend);
        if cover.is_none() && self.moment.is_none() {
            return;
        }
        let Some(context) = painter::context(canvas) else { return };
        let placed = camera.extent.at_origin();
        if let Some((cover, blend)) = cover {
            let open = self.open_place.filter(|place| !self.landmark_rects.contains(place));
            painter::clip(
                &context,
                camera,
                placed,
                &[&self.landmark_rects, open.as_slice()].concat(),
            );
            paint_cover(&context, camera, cover, blend);
            context.restore();
        }
        painter::clip(&context, camera, placed, &[]);
        context.set_image_smoothing_enabled(false);
        let cells = visible_maps(camera);
        let patches = plan_patches(&cells, &|chunk| self.maps.is_loaded(chunk));
        if self.moment.is_some_and(|moment| moment != Moment::NOW) {
            // Without its map, a cell would show today's pictures under a past date.
            context.set_fill_style_str(&site().background);
            for cell in cells.iter().filter(|cell| patches.iter().all(|patch| patch.cell != **cell))
            {
                let [x, y, width, height] = camera.device_rect(cell.rect());
                context.fill_rect(x, y, width, height);
            }
        }
        for patch in patches {
            let moment = self.moment.unwrap_or(Moment::NOW);
            if let Some(mask) = self.maps.mask(patch.source, moment) {
                painter::draw(&context, camera, patch, mask, mask.width());
            }
        }
        context.restore();
    }
}

fn paint_cover(
    context: &CanvasRenderingContext2d,
    camera: Camera,
    cover: &Bitmap,
    blend: CoverBlend,
) {
    let (image, frame) = (&cover.0, camera.bounds());
    let from = crop::Area::centred((image.width(), image.height()), frame.size().into());
    let [x, y, width, height] = camera.device_rect(frame);
    context.set_image_smoothing_enabled(true);
    for (operation, opacity) in [("hard-light", blend.hard_light), ("source-over", blend.normal)] {
        _ = context.set_global_composite_operation(operation);
        context.set_global_alpha(opacity);
        _ = context.draw_image_with_image_bitmap_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
            image,
            from.x,
            from.y,
            from.width,
            from.height,
            x,
            y,
            width,
            height,
        );
    }
}
