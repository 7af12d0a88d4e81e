//! The audit log's filters. They live in the page's address, under the names that the API uses.

use leptos::prelude::*;
use tilewall_app_common::{api, router};
use tilewall_shared::api::{
    PictureId,
    moderation::{LogFilter, LogFilterOptions, LogKind},
};
use web_sys::{Event, HtmlInputElement, UrlSearchParams};

use crate::{server::remote::RemoteData, words};

const PAGE: &str = "/moderate/log";
const POLL_MS: u32 = 30_000;

/// Reads the filter from the page's address, and ignores any value that is not valid.
pub fn from_address() -> LogFilter {
    let parameters = UrlSearchParams::new_with_str(&router::query()).ok();
    let value = |name: &str| parameters.as_ref()?.get(name).filter(|value| !value.is_empty());
    LogFilter {
        person: value("person"),
        action: value("action").and_then(parse_action),
        picture: value("picture").and_then(parse_picture),
    }
}

pub fn page_url(filter: &LogFilter) -> String {
    with_filter(PAGE.into(), filter)
}

pub fn api_url(filter: &LogFilter) -> String {
    with_filter("/api/moderation/log?thumbnails=true".into(), filter)
}

fn with_filter(mut url: String, filter: &LogFilter) -> String {
    for (name, value) in [
        ("person", filter.person.as_deref().map(api::encode)),
        ("action", filter.action.map(action_name)),
        ("picture", filter.picture.map(|id| id.to_string())),
    ] {
        if let Some(value) = value {
            let separator = if url.contains('?') { '&' } else { '?' };
            url += &format!("{separator}{name}={value}");
        }
    }
    url
}

fn action_name(kind: LogKind) -> String {
    serde_json::to_string(&kind).unwrap_or_default().replace('"', "")
}

fn parse_action(name: String) -> Option<LogKind> {
    words::LOG_KINDS.iter().copied().find(|&kind| action_name(kind) == name)
}

/// Parses a picture's number, with or without the `#` that the panel shows before it.
fn parse_picture(text: String) -> Option<PictureId> {
    text.trim().trim_start_matches('#').parse().ok().map(PictureId)
}

#[component]
pub fn FilterBar(filter: Memo<LogFilter>) -> impl IntoView {
    let options = RemoteData::<LogFilterOptions>::new()
        .subscribe("/api/moderation/log/filters".into(), Some(POLL_MS));
    let show = |filter: LogFilter| router::navigate(&page_url(&filter));
    let choose_person = move |event: Event| {
        let person = Some(event_target_value(&event)).filter(|name| !name.is_empty());
        show(LogFilter { person, ..from_address() });
    };
    let choose_action = move |event: Event| {
        show(LogFilter { action: parse_action(event_target_value(&event)), ..from_address() });
    };
    let choose_picture = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        if input.report_validity() {
            show(LogFilter { picture: parse_picture(input.value()), ..from_address() });
        }
    };
    // The person in the address is offered even before the list has loaded.
    let people = move || {
        let mut people = options.value.get().map(|options| options.people).unwrap_or_default();
        let chosen = filter.get().person.filter(|name| !people.contains(name));
        people.extend(chosen);
        people
    };
    let person_option = move |name: String| {
        let (value, label) = (name.clone(), name.clone());
        let is_chosen = move || filter.read().person.as_ref() == Some(&name);
        view! { <option value=value prop:selected=is_chosen>{label}</option> }
    };
    let action_option = move |&kind: &LogKind| {
        let is_chosen = move || filter.read().action == Some(kind);
        view! { <option value=action_name(kind) prop:selected=is_chosen>{words::log_kind(kind)}</option> }
    };
    let picture = move || filter.read().picture.map(|id| id.to_string()).unwrap_or_default();
    let is_filtered = move || filter.get() != LogFilter::default();
    let may_miss_entries =
        move || is_filtered() && options.value.read().as_ref().is_some_and(|it| it.indexing);
    view! {
        <div class="log-filters" role="search">
            <label class="field">
                <span>{words::FILTER_PERSON}</span>
                <select on:change=choose_person>
                    <option value="" prop:selected=move || filter.read().person.is_none()>{words::ANYONE}</option>
                    <For each=people key=|name| name.clone() children=person_option />
                </select>
            </label>
            <label class="field">
                <span>{words::FILTER_ACTION}</span>
                <select on:change=choose_action>
                    <option value="" prop:selected=move || filter.read().action.is_none()>{words::ANY_ACTION}</option>
                    {words::LOG_KINDS.iter().map(action_option).collect_view()}
                </select>
            </label>
            <label class="field">
                <span>{words::FILTER_PICTURE}</span>
                <input type="text" inputmode="numeric" autocomplete="off" pattern=" *#?[0-9]{1,15} *" placeholder="#"
                    prop:value=picture on:change=choose_picture />
            </label>
            <Show when=is_filtered><a class="button quiet" href=PAGE>{words::CLEAR_FILTERS}</a></Show>
        </div>
        <Show when=may_miss_entries><p class="notice warning">{words::LOG_IS_INDEXING}</p></Show>
    }
    .into_any()
}
