//! Warns before Send if the wall has no room for the draft.

use leptos::{prelude::*, task::spawn_local};
use tilewall_shared::api::Wall;

use crate::{api, draft::Draft, site::site, words};

/// The warning does not disable Send, since room may have been freed since the wall was read.
pub fn room_notice(draft: Draft) -> AnyView {
    let taken = RwSignal::new(None);
    let is_sending = Memo::new(move |_| draft.is_sending());
    Effect::new(move || {
        if !is_sending.get() {
            spawn_local(async move {
                let wall = api::get("/api/wall").json::<Wall>().await;
                taken.try_set(wall.ok().map(|wall| wall.tiles));
            });
        }
    });
    let warning = Memo::new(move |_| {
        let site = site();
        let free = site.capacity.saturating_sub(taken.get().filter(|_| !is_sending.get())?);
        if site.cell > 0 {
            let count = free / u64::from(site.cell * site.cell);
            return (count < draft.len().max(1) as u64).then(|| words::RoomFor { count }.get());
        }
        let pictures = draft.pictures.read();
        let tiles: u64 = pictures.iter().filter_map(|it| Some(it.frame?.size().tiles())).sum();
        (tiles > free).then(|| words::RoomInTiles { free, tiles }.get())
    });
    (move || warning.get().map(|text| view! { <p class="notice warning" role="status">{text}</p> }))
        .into_any()
}
