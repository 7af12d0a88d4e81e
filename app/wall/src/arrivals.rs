//! Keeps the few newest pictures up to date, for the strip of arrivals.

use gloo::{timers::callback::Timeout, utils::document};
use leptos::prelude::*;
use tilewall_shared::api::{Order, Picture};
use web_sys::Event;

use crate::{
    browser::listen,
    effect,
    logic::arrivals::{RefetchSchedule, may_include_takedown},
    viewer::{Viewer, now},
};

/// The number of places in the strip, as in `style/11-arrivals.css`.
const STRIP_LENGTH: usize = 5;

/// Returns the newest pictures. They are fetched only while the strip `is_shown` and can be seen.
pub fn follow_newest(viewer: Viewer, is_shown: Memo<bool>) -> RwSignal<Vec<Picture>> {
    let pictures = RwSignal::<Vec<Picture>>::default();
    let schedule = RwSignal::new(RefetchSchedule::new(js_sys::Math::random()));
    let mut known = None;
    effect(move || {
        let (wall, changes) = (viewer.wall.get(), viewer.changes.get());
        if let Some((before, after)) = std::mem::replace(&mut known, wall).zip(wall) {
            let shown = pictures.read_untracked();
            let touches_strip =
                shown.iter().filter_map(Picture::rect).any(|place| viewer.has_changed(place));
            let is_takedown = may_include_takedown(before, after, &changes);
            schedule.write().note_update(now(), is_takedown, touches_strip);
        }
    });
    let fetch = move || {
        schedule.write().begin_fetch(now());
        viewer.spawn(async move {
            let page = viewer.source.by_placement(Order::Newest, None, STRIP_LENGTH).await;
            schedule.write().end_fetch(page.is_err());
            // A failure empties the strip, which may show a picture that was taken down.
            pictures.set(page.unwrap_or_default().pictures);
        });
    };
    // The first fetch waits for the first view of the wall, so as not to delay it.
    let has_settled =
        Memo::new(move |before: Option<&bool>| before == Some(&true) || viewer.is_settled.get());
    let (visibility, timer) = (Trigger::new(), StoredValue::new_local(None));
    listen(&document(), "visibilitychange", move |_: &Event| visibility.notify());
    effect(move || {
        visibility.track();
        let is_seen =
            is_shown.get() && has_settled.get() && !viewer.is_hidden.get() && !document().hidden();
        let due_at = schedule.read().due_at().filter(|_| is_seen);
        timer.set_value(due_at.map(|at| Timeout::new((at - now()).max(0.0) as u32, fetch)));
        if !is_seen && schedule.read().is_urgent() {
            pictures.set(Vec::new());
        }
    });
    pictures
}
