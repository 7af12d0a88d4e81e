//! Shows full pictures over their tiles once the wall is magnified, and plays animations.
//!
//! They are `<img>` elements over the canvas, because a canvas cannot play an animation, and the
//! browser manages the memory of large images well.

use leptos::{html, prelude::*};
use tilewall_shared::{
    api::{Picture, PictureId},
    grid::ChunkId,
    history::Moment,
};

use super::image::{picture_image, place_element};
use crate::{
    effect,
    logic::overlays::{self, ImageChoice},
    nearby::NearbyPictures,
    site::site,
    viewer::{Viewer, set_if_changed},
};

/// Pictures are not looked up while tiles are smaller than this many CSS pixels, or while that
/// would take more than this many requests.
const MIN_ZOOM: f64 = 16.0;
const MAX_LOOKUPS: usize = 24;

/// Renders the overlays. `open` is the picture that the page is about, if there is one.
pub fn overlays(viewer: Viewer, open: RwSignal<Option<Picture>>) -> AnyView {
    // The overlays follow the view at which a flight or a zoom will end, not those on the way.
    let goal = Memo::new(move |_| {
        viewer.camera.track();
        viewer.final_camera()
    });
    let chunks = Memo::new(move |_| -> Vec<ChunkId> {
        let (camera, site) = (goal.get(), site());
        if !site.has_full_pictures
            || viewer.is_hidden.get()
            || camera.pose.zoom < MIN_ZOOM
            || viewer.is_covered(camera)
        {
            return Vec::new();
        }
        let chunks = camera.visible_chunks(viewer.source.lookup_level());
        if chunks.len() > MAX_LOOKUPS { Vec::new() } else { chunks }
    });
    let nearby = NearbyPictures::new(viewer, chunks);

    let shown = RwSignal::new(Vec::<(Picture, ImageChoice)>::new());
    effect(move || {
        let (camera, open, moment) =
            (goal.get(), open.read(), viewer.moment.get().unwrap_or(Moment::NOW));
        viewer.set_open_place(open.as_ref().and_then(Picture::rect));
        nearby.with(&chunks.read(), |pictures| {
            let in_view = camera.visible_area().tiles();
            let is_only_tiles = |it: &&Picture| {
                it.full.is_none() && it.rect().and_then(|it| it.intersection(in_view)).is_some()
            };
            viewer.set_needs_lossless(
                !site().has_full_pictures || pictures.iter().any(is_only_tiles),
            );

            let pictures = open
                .iter()
                .filter(|_| !viewer.is_hidden.get())
                .chain(pictures)
                .filter(|picture| Moment::of(picture) <= moment);
            let chosen =
                overlays::choose(camera, pictures, open.as_ref().map(|picture| picture.id));
            set_if_changed(
                viewer.has_animations,
                chosen.iter().any(|(_, overlay)| overlay.may_play),
            );
            let is_playing = viewer.is_playing.get();
            let chosen = Vec::from_iter(chosen.into_iter().filter_map(|(picture, overlay)| {
                let choice = if overlay.may_play && is_playing {
                    ImageChoice::Animation
                } else {
                    overlay.still?
                };
                Some((picture.clone(), choice))
            }));
            if *shown.read_untracked() != chosen {
                shown.set(chosen);
            }
        });
    });

    // A stable order keeps elements from being moved in the page, which would restart animations.
    let by_id = move || {
        let mut pictures = Vec::from_iter(shown.read().iter().map(|(picture, _)| picture.clone()));
        pictures.sort_by_key(|picture| picture.id);
        pictures
    };
    let choice_for = move |id: PictureId| {
        shown.read().iter().find(|(picture, _)| picture.id == id).map(|(_, choice)| *choice)
    };
    let overlay = move |picture: Picture| {
        let (frame, whole) = (NodeRef::<html::Div>::new(), NodeRef::<html::Div>::new());
        let Picture { id, full, .. } = picture;
        let place = picture.rect();
        effect(move || {
            let (Some(frame), Some(place), camera) = (frame.get(), place, viewer.camera.get())
            else {
                return;
            };
            place_element(
                &frame,
                camera.device_rect(place).map(|side| side / camera.pixel_ratio),
                "px",
            );
        });
        effect(move || {
            let (Some(whole), Some(full)) = (whole.get(), full) else { return };
            let window = full.window();
            let (across, down) = (100.0 / window.width, 100.0 / window.height);
            let (width, height) = (f64::from(full.width) * across, f64::from(full.height) * down);
            place_element(&whole, [-window.x * across, -window.y * down, width, height], "%");
        });
        let image = picture_image(viewer, &picture, Box::new(move || choice_for(id)));
        view! { <div class="overlay" node_ref=frame><div node_ref=whole>{image}</div></div> }
            .into_any()
    };
    view! { <div class="overlays" aria-hidden="true">{super::picture::for_each_picture(Box::new(by_id), Box::new(overlay))}</div> }.into_any()
}
