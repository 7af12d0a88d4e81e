//! Which page each address shows.

use leptos::{prelude::*, task::spawn_local};

use crate::{
    api::ApiError,
    moderate,
    router::{self, Route},
    site,
    text::{self, common},
    ui::{Empty, Failure, Frame, Loading, Toasts},
    upload, wall,
};

#[component]
pub fn App() -> impl IntoView {
    router::start();
    text::start();
    let loaded = RwSignal::new(None::<Result<(), ApiError>>);
    let load = move || {
        loaded.set(None);
        spawn_local(async move { loaded.set(Some(site::load().await)) });
    };
    load();
    let route = Memo::new(|_| Route::of(&router::path()).unwrap_or(Route::Unknown));
    view! {
        {move || match loaded.get() {
            None => view! { <main><Loading /></main> }.into_any(),
            Some(Err(error)) => view! { <main><Failure error retry=load /></main> }.into_any(),
            Some(Ok(())) => {
                let route = route.get();
                untrack(|| page(route))
            }
        }}
        <Toasts />
    }
}

fn page(route: Route) -> AnyView {
    site::set_page_title(None);
    match route {
        Route::Wall => wall::explorer(),
        Route::Embed => wall::embed(),
        Route::Display => wall::display(),
        Route::Upload(path) => view! { <Frame>{upload::page(&path)}</Frame> }.into_any(),
        Route::Moderate(path) => view! { <Frame>{moderate::page(&path)}</Frame> }.into_any(),
        Route::Unknown => view! {
            <Frame>
                <Empty title=common::NO_SUCH_PAGE>
                    <a class="button" href="/">{common::TO_THE_WALL}</a>
                </Empty>
            </Frame>
        }
        .into_any(),
    }
}
