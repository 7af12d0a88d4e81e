//! A paginated list whose items are fetched from the server.

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use tilewall_app_common::{
    api::ApiError,
    text::{Text, common},
    ui::{Failure, Loading},
};
use tilewall_shared::api::{
    Picture,
    moderation::{
        Account, ActiveBan, BlocklistEntry, ExemptAddress, LIST_PAGE_SIZE, LogEntry,
        OpenInvitation, PastImport, Quarantined, Report, Reported,
    },
};

use super::button::Button;
use crate::{
    server::{changes, remote::RemoteData},
    words,
};

const POLL_MS: u32 = 3000;

pub trait ListItem: DeserializeOwned + Clone + PartialEq + Send + Sync + 'static {
    /// Returns the item's unique id, which is also the cursor for the next page.
    fn id(&self) -> i64;
}

macro_rules! impl_list_item {
    ($($kind:ty => $($field:ident).+;)*) => {$(
        impl ListItem for $kind {
            fn id(&self) -> i64 {
                self.$($field).+.0
            }
        }
    )*};
}

impl_list_item! {
    Account => id;
    ActiveBan => id;
    BlocklistEntry => id;
    ExemptAddress => id;
    LogEntry => id;
    OpenInvitation => id;
    PastImport => id;
    Picture => id;
    Quarantined => picture.id;
    Report => id;
    Reported => id;
}

/// The reactive data of one row. A row stays mounted when its value changes, and keeps its input.
pub struct ListRow<T: ListItem> {
    pub value: Memo<T>,
    /// Whether the server still lists the row, which can be false only in a worklist. Subscribers
    /// are also notified when the row is listed with a new value.
    pub is_listed: Signal<bool>,
}

#[component]
pub fn List<T: ListItem>(
    #[prop(into)] url: String,
    class: &'static str,
    /// Renders one `<li>`.
    row: fn(ListRow<T>) -> AnyView,
    #[prop(default = words::NOTHING_HERE)] empty: Text,
    /// Makes the list a worklist, which polls for changes but never moves a row: new rows are
    /// appended, and resolved rows stay.
    #[prop(optional)]
    worklist: bool,
    /// Set if the server returns only the first page, which refills as its rows are resolved.
    #[prop(optional)]
    one_page: bool,
) -> impl IntoView {
    let before = RwSignal::new(None::<i64>);
    let page = move || {
        let separator = if url.contains('?') { '&' } else { '?' };
        let query = before.get().map(|id| format!("{separator}before={id}")).unwrap_or_default();
        let remote = RemoteData::<Vec<T>>::new()
            .subscribe(url.clone() + &query, worklist.then_some(POLL_MS));
        let last = Signal::derive(move || {
            remote.value.read().as_ref()?.get(LIST_PAGE_SIZE - 1).filter(|_| !one_page).map(T::id)
        });
        let loaded = Signal::derive(move || remote.value.read().is_some());
        let is_empty = move || remote.value.read().as_ref().is_some_and(Vec::is_empty);
        view! {
            <Rows remote class row worklist />
            {move || is_empty().then(|| view! { <p class="muted none">{empty}</p> })}
            <LoadStatus loaded error=remote.error />
            <Pagination before last />
        }
        .into_any()
    };
    page.into_any()
}

#[component]
fn Rows<T: ListItem>(
    remote: RemoteData<Vec<T>>,
    class: &'static str,
    row: fn(ListRow<T>) -> AnyView,
    worklist: bool,
) -> impl IntoView {
    let shown = Memo::new(move |shown: Option<&Vec<T>>| {
        let mut shown = shown.filter(|_| worklist).cloned().unwrap_or_default();
        for fresh in remote.value.get().unwrap_or_default() {
            match shown.iter_mut().find(|old| old.id() == fresh.id()) {
                Some(old) => *old = fresh,
                None => shown.push(fresh),
            }
        }
        shown
    });
    let render = move |initial: T| {
        let id = initial.id();
        let find = move |rows: &[T]| rows.iter().find(|row| row.id() == id).cloned();
        let fresh = Memo::new(move |_| remote.value.read().as_deref().and_then(find));
        row(ListRow {
            value: Memo::new(move |_| find(&shown.read()).unwrap_or_else(|| initial.clone())),
            is_listed: Signal::derive(move || fresh.read().is_some()),
        })
    };
    view! { <ul class=class><For each=move || shown.get() key=T::id children=render /></ul> }
        .into_any()
}

/// Shows a spinner while data loads, an error if loading failed, or a warning if a refresh failed.
#[component]
pub fn LoadStatus(
    loaded: Signal<bool>,
    #[prop(into)] error: Signal<Option<ApiError>>,
) -> impl IntoView {
    let state = move || match (loaded.get(), error.get()) {
        (true, None) => ().into_any(),
        (false, None) => view! { <Loading /> }.into_any(),
        (false, Some(error)) => view! { <Failure error retry=changes::announce /> }.into_any(),
        (true, Some(error)) => view! {
            <p class="notice warning row" role="alert">
                {words::OutOfDate { error: error.message() }.get()}
                <Button on_press=changes::announce>{common::RETRY}</Button>
            </p>
        }
        .into_any(),
    };
    state.into_any()
}

#[component]
fn Pagination(before: RwSignal<Option<i64>>, last: Signal<Option<i64>>) -> impl IntoView {
    let page_button = move |label: Text, to: Option<i64>| {
        view! { <Button class="" on_press=move || before.set(to)>{label}</Button> }
    };
    view! {
        <div class="row page-turns">
            {before.get_untracked().map(|_| page_button(words::NEWEST, None))}
            {move || last.get().map(|last| page_button(words::OLDER, Some(last)))}
        </div>
    }
    .into_any()
}
