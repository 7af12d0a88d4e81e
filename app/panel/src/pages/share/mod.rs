//! The share page: the links for guests and for the projector, the sign, and the download of all
//! pictures.

mod sign;

use gloo::utils::window;
use leptos::prelude::*;
use tilewall_app_common::{
    api, router,
    site::site,
    text::common,
    ui::{copy_to_clipboard, share, toast},
};
use tilewall_shared::{api::AccessLink, settings::Access};

use self::sign::Sign;
use crate::{
    components::{Button, LoadStatus, Section, Task, TaskError, confirm},
    server::{remote::RemoteData, request, session},
    words,
};

/// The link is polled, so that a link which another admin has replaced is not handed out.
const POLL_MS: u32 = 5000;

#[component]
pub fn SharePage() -> impl IntoView {
    let is_private = Memo::new(|_| site().access == Access::Link);
    view! { <Show when=move || is_private.get() fallback=PublicWall><PrivateWall /></Show> }
        .into_any()
}

#[component]
fn PublicWall() -> impl IntoView {
    let address = Signal::derive(|| router::shareable_url("/"));
    view! {
        <ShareLayout address projector=Signal::derive(|| router::shareable_url("/display"))>
            <Section title=words::WALL_IS_AT>
                <a class="address" href="/">{address}</a>
                <LinkButtons address />
            </Section>
        </ShareLayout>
    }
    .into_any()
}

#[component]
fn PrivateWall() -> impl IntoView {
    let access = RemoteData::<AccessLink>::new().subscribe("/api/access".into(), Some(POLL_MS));
    let loaded = Memo::new(move |_| access.value.read().is_some());
    let address = Signal::derive(move || access.value.get().map(|it| it.link).unwrap_or_default());
    let projector = Signal::derive(move || address.get() + "?to=display");
    let task = Task::default();
    let replace = move || {
        task.run(async move {
            if confirm(words::REPLACE_LINK_QUESTION.get(), words::REPLACE_LINK).await {
                access.replace(request::json(api::post("/api/admin/access")).await?);
                toast(&words::LINK_REPLACED.get());
            }
            Ok(())
        });
    };
    let invite = move || share(&site().title, address.get_untracked());
    view! {
        <LoadStatus loaded=loaded.into() error=access.error />
        <Show when=move || loaded.get()>
            <ShareLayout address projector>
                <Section title=words::ACCESS_LINK hint=words::ACCESS_LINK_HINT>
                    <p class="address secret">{address}</p>
                    <LinkButtons address><Button class="primary" on_press=invite>{words::INVITE}</Button></LinkButtons>
                    <Show when=session::is_admin>
                        <div class="row replace-link"><Button class="small danger" task on_press=replace>{words::REPLACE_LINK}</Button></div>
                    </Show>
                    <TaskError task />
                </Section>
            </ShareLayout>
        </Show>
    }
    .into_any()
}

#[component]
fn LinkButtons(
    address: Signal<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let print_class = if children.is_some() { "" } else { "primary" };
    view! {
        <div class="row">
            {children.map(|children| children())}
            <Button class="" on_press=move || copy_to_clipboard(address.get_untracked())>{common::COPY_LINK}</Button>
            <Button class=print_class on_press=|| _ = window().print()>{words::PRINT_SIGN}</Button>
        </div>
        <Show when=router::is_public_url_local><p class="notice warning">{words::ONLY_LOCAL}</p></Show>
    }
    .into_any()
}

/// `children` are the section with the wall's own link.
#[component]
fn ShareLayout(
    address: Signal<String>,
    projector: Signal<String>,
    children: Children,
) -> impl IntoView {
    let admin_link = |href: &'static str, label| {
        session::is_admin().then(|| view! { <a class="button" href=href>{label}</a> })
    };
    view! {
        <div class="publicity">
            <div class="stack">
                {children()}
                <Section title=words::PROJECTOR hint=words::PROJECTOR_HINT>
                    <p class="projector-link">{projector}</p>
                    <div class="row">
                        <Button class="" on_press=move || copy_to_clipboard(projector.get_untracked())>{words::COPY_PROJECTOR_LINK}</Button>
                        <a class="button" href="/display">{words::OPEN_HERE}</a>
                    </div>
                </Section>
                <Section title=words::WHAT_NEXT>
                    <div class="row">
                        {admin_link("/moderate/settings", words::ADD_LOGO_AND_COLOURS)}
                        <a class="button" href="/moderate/import">{words::ADD_FILES}</a>
                    </div>
                </Section>
                <Section title=words::TAKE_HOME hint=words::TAKE_HOME_HINT>
                    <div class="row">
                        <a class="button" href="/pictures.zip" download>{words::DOWNLOAD_ALL_PHOTOS}</a>
                        {admin_link("/moderate/artwork", words::MAKE_A_POSTER)}
                    </div>
                </Section>
            </div>
            <Sign address />
        </div>
    }
    .into_any()
}
