//! The open list: the pictures in view, the newest or most popular ones, or search results. It is a
//! gallery that covers the wall, or a panel beside the wall.

use gloo::utils::document;
use leptos::{html, prelude::*};
use tilewall_shared::{
    api::{Period, PictureId},
    history::Moment,
    limits::MAX_COUNTED,
};
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, KeyboardEvent};

use super::{
    controls::playback_button, gallery::gallery, list_tabs::list_tabs, sharing::share_view_button,
    viewport::on_resize,
};
use crate::{
    address::{PictureList, WallAddress},
    effect,
    navigation::Navigation,
    results::{ListResults, ResultSection},
    site::site,
    text::{common, format},
    ui::{
        Empty, Failure, Loading, download_all_link, icon, icon_button, reactive_flag, reactive_view,
    },
    words,
};

pub fn listing(navigation: Navigation, results: ListResults) -> AnyView {
    let (viewer, list, ListResults { main, by_content, .. }) =
        (navigation.viewer, navigation.list, results);
    let (node, moved) = (NodeRef::<html::Section>::new(), Trigger::new());
    effect(move || {
        if let Some(section) = node.get() {
            on_resize(&section, move || moved.notify());
        }
    });
    // An opened list takes the focus, except for search results, which leave it in the field.
    effect(move || {
        let (Some(section), list) = (node.get(), list.get()) else { return };
        let had_focus = section.matches(":focus-within") == Ok(true);
        section.set_hidden(list.is_none());
        section.set_scroll_top(0);
        match list {
            Some(PictureList::Search(_)) => {}
            // A button that switched to another list keeps the focus.
            Some(_) if matches!(section.query_selector(".list-tabs :focus"), Ok(Some(_))) => {}
            // Focusing waits a frame, until the details panel that hides the list has closed.
            Some(_) => request_animation_frame(move || _ = section.focus()),
            None if had_focus => request_animation_frame(move || navigation.viewer.focus()),
            None => {}
        }
    });

    let heading = move || match list.get() {
        Some(PictureList::Newest) => words::for_kind(words::NEWEST, words::NEWEST_PHOTOS).get(),
        Some(PictureList::Popular(Period::Today)) => words::POPULAR_TODAY.get(),
        Some(PictureList::Popular(Period::Week)) => words::POPULAR_WEEK.get(),
        Some(PictureList::Popular(Period::Ever)) => words::POPULAR_EVER.get(),
        Some(PictureList::Search(_)) => words::RESULTS.get(),
        Some(PictureList::Similar(_)) => words::MORE_LIKE_THIS.get(),
        Some(PictureList::SameAuthor(_)) => words::SAME_AUTHOR.get(),
        _ => words::IN_VIEW.get(),
    };
    let moment = move || {
        let moment = viewer.moment.get().filter(|moment| *moment != Moment::NOW)?;
        Some(words::AsOf { date: format::date_time(moment.unix_seconds()) }.get())
    };
    let switch = move || match navigation.is_gallery() {
        _ if *list.read() == Some(PictureList::InView) => None,
        true => Some((icon::PIN, words::SHOW_ON_WALL)),
        false => Some((icon::GRID, words::SHOW_AS_GALLERY)),
    };
    let has_animations = move || {
        results.sections().iter().any(|it| it.pictures.read().iter().any(|it| it.is_animated()))
    };
    let is_search = Memo::new(move |_| matches!(*list.read(), Some(PictureList::Search(_))));
    let search_address = move || WallAddress {
        list: list.get(),
        is_on_wall: !navigation.is_gallery(),
        moment: viewer.moment.get(),
        ..WallAddress::default()
    };
    let share = move || {
        is_search.get().then(|| share_view_button(words::SHARE_SEARCH, Box::new(search_address)))
    };
    let is_empty = move || by_content.pictures.read().is_empty();
    view! {
        <section class="listing" class:panel=move || !navigation.is_gallery() class:gallery=move || navigation.is_gallery()
            aria-labelledby="listing" tabindex="-1" hidden node_ref=node on:keydown=move_focus_by_arrow on:scroll=move |_: Event| moved.notify()>
            <div class="listing-head">
                <div class="listing-title">
                    <h2 id="listing">{reactive_view(heading)}</h2>
                    <p class="muted" aria-live="polite">{reactive_view(move || total(results))}</p>
                    <p class="muted">{reactive_view(moment)}</p>
                    <p>{reactive_view(move || (*list.read() == Some(PictureList::Newest)).then(download_all_link))}</p>
                </div>
                {playback_button(viewer, Box::new(has_animations))}
                <button type="button" class="button switch" hidden=reactive_flag(move || switch().is_none()) on:click=move |_| navigation.switch_view()>
                    {reactive_view(move || switch().map(|(path, label)| view! { {icon(path)}<span>{label}</span> }))}
                </button>
                {reactive_view(share)}
                {icon_button(icon::CLOSE, common::CLOSE, move || list.set(None))}
            </div>
            {list_tabs(list)}
            {gallery(navigation, results, main, (node, moved), "listing")}
            <div class="by-content" hidden=reactive_flag(is_empty)>
                <h3 id="by-content">{words::BY_CONTENT}</h3>
                <p class="muted small">{words::MAY_ERR}</p>
            </div>
            {gallery(navigation, results, by_content, (node, moved), "by-content")}
            <div aria-live="polite">{reactive_view(move || status(list, results))}</div>
        </section>
    }
    .into_any()
}

/// Returns the number of pictures in the list, or a lower bound if only that is known.
fn total(results: ListResults) -> Option<String> {
    let (mut count, mut is_exact) = (0, true);
    for section in results.sections() {
        let (loaded, shown) = (section.loaded.read(), section.pictures.read().len());
        let unloaded = loaded
            .total
            .filter(|_| loaded.next.is_some())
            .map(|total| total.saturating_sub(loaded.pictures.len()));
        count += shown + unloaded.unwrap_or(0);
        is_exact &= loaded.next.is_none() || loaded.total.is_some_and(|total| total != MAX_COUNTED);
    }
    let count = count as u64;
    (count > 0).then(|| {
        if is_exact { words::count_of_pictures(count) } else { words::AtLeast { count }.get() }
    })
}

fn status(list: RwSignal<Option<PictureList>>, results: ListResults) -> Option<AnyView> {
    let sections = results.sections();
    if let Some(error) = sections.iter().find_map(|section| section.outcome.get()?.err()) {
        return Some(view! { <Failure error retry=move || sections.into_iter().for_each(ResultSection::retry) /> }.into_any());
    }
    if sections.iter().any(|section| !section.pictures.read().is_empty()) {
        return None;
    }
    let is_finished = |section: &ResultSection| {
        section.outcome.read().is_some() && section.loaded.read().next.is_none()
    };
    if !sections.iter().all(is_finished) {
        return Some(view! { <Loading /> }.into_any());
    }
    let title = match list.get() {
        Some(PictureList::Popular(Period::Today)) => words::NO_LIKES_TODAY,
        Some(PictureList::Popular(Period::Week)) => words::NO_LIKES_WEEK,
        Some(PictureList::Popular(Period::Ever)) => words::NO_LIKES_EVER,
        _ => return Some(view! { <p class="state muted">{words::NOTHING_FOUND}</p> }.into_any()),
    };
    let invitation = view! {
        <Empty title>
            <p>{words::NO_LIKES_HINT}</p>
            <button type="button" class="button" on:click=move |_| list.set(Some(PictureList::Newest))>{words::SEE_NEWEST}</button>
        </Empty>
    };
    Some(invitation.into_any())
}

/// Moves the focus between the search field and the list's entries with the arrow keys.
pub fn move_focus_by_arrow(event: KeyboardEvent) {
    let is_entry = crate::browser::is_within(&event, ".entry");
    let step = match event.key().as_str() {
        "ArrowDown" => 1,
        "ArrowUp" => -1,
        "ArrowRight" if is_entry => 1,
        "ArrowLeft" if is_entry => -1,
        _ => return,
    };
    let Ok(focusable) = document().query_selector_all(".search input, .entry") else { return };
    let focused = document().active_element().map(Into::into);
    let at = (0..focusable.length()).find(|&index| focusable.get(index) == focused).unwrap_or(0);
    if let Some(next) = at.checked_add_signed(step).and_then(|index| focusable.get(index)) {
        _ = next.unchecked_into::<HtmlElement>().focus();
        event.prevent_default();
    }
}

/// Renders the details panel's button that lists similar pictures.
pub fn more_like_this(navigation: Navigation, id: PictureId) -> AnyView {
    view! {
        <button type="button" class="button quiet small" hidden=reactive_flag(|| !site().content_search) on:click=move |_| navigation.show_list(PictureList::Similar(id))>
            {words::MORE_LIKE_THIS}
        </button>
    }
    .into_any()
}
