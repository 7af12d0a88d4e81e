//! The settings page.

mod draft;
mod field;

use gloo::utils::document;
use leptos::prelude::*;
use tilewall_app_common::{api, router, site::site, ui::toast};
use tilewall_shared::settings::{Key, SettingGroup};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, SubmitEvent};

pub use self::{
    draft::{SETTINGS, SettingsDraft, locked_settings, strip_key_prefix},
    field::SettingField,
};
use super::site_image::SiteImage;
use crate::{
    components::{Button, ErrorMessage, LoadStatus, Section, Task, TaskError},
    server::request,
    words,
};

/// Returns the URL that opens this page with the focus on one setting.
pub fn url_of(key: Key) -> String {
    format!("/moderate/settings#{}", field::id(key))
}

pub fn focus(key: Key) {
    focus_control(&field::id(key));
}

fn focus_control(id: &str) {
    if let Some(control) = document().get_element_by_id(id) {
        _ = control.unchecked_into::<HtmlElement>().focus();
    }
}

#[component]
pub fn SettingsPage() -> impl IntoView {
    let draft = SettingsDraft::restore("settings");
    let loaded = Memo::new(move |_| draft.is_loaded());
    view! {
        <LoadStatus loaded=loaded.into() error=draft.load_error() />
        <Show when=move || loaded.get()><SettingsForm draft /></Show>
    }
    .into_any()
}

#[component]
fn SettingsForm(draft: SettingsDraft) -> impl IntoView {
    use Key::*;
    let task = Task::default();
    let logo = Memo::new(|_| site().logo.clone());
    // The form appears after the navigation, too late for the browser to follow the fragment.
    request_animation_frame(|| focus_control(&router::fragment()));
    let submitted = move |event: SubmitEvent| {
        event.prevent_default();
        task.run(async move {
            save(draft).await?;
            toast(&words::SAVED.get());
            Ok(())
        });
    };
    let settings = move |keys: &[Key]| {
        keys.iter().map(|&key| view! { <SettingField draft key /> }).collect_view().into_any()
    };
    view! {
        <form class="stack settings" novalidate on:submit=submitted>
            <Section title=words::NAME_AND_LOOK>
                {settings(&[Title, Description])}
                <div class="field setting">
                    <span>{words::LOGO}</span>
                    <SiteImage route="/api/admin/logo" url=logo name=words::LOGO choose=words::CHOOSE_LOGO />
                    <div class="notes"><p>{words::LOGO_HINT}</p></div>
                </div>
                <div class="pairs">{settings(&[Accent, Background])}</div>
                {settings(&[Languages])}
            </Section>
            <Section title=words::PURPOSE_AND_ACCESS>
                {settings(&[Kind])}
                <KindChanges draft />
                {settings(&[Access, Review, Downloads, Likes])}
            </Section>
            <Section title=words::CONTRIBUTING>
                {settings(&[Cell])}
                <Show when=move || draft.text(Cell) == "0" fallback=move || settings(&[CellFit])>
                    <div class="pairs">{settings(&[DefaultSide, MaxSide])}</div>
                </Show>
                <div class="stack close">{settings(&[AskCaption, AskAuthor, AskLink])}</div>
                {settings(&[Licence, Rules, Closed])}
            </Section>
            <Section title=words::PICTURES hint=words::PICTURES_HINT>
                {settings(&[KeepPixels, Animations])}
            </Section>
            <Section title=words::PAGES hint=words::PAGES_HINT>
                {settings(&[Contact, About, Privacy, Imprint])}
            </Section>
            <Section title=words::MODERATING>
                {settings(&[WebhookUrl])}
                <WebhookTest draft />
                {settings(&[FlagWords, WatchFor])}
            </Section>
            <Section title=words::LIMITS>
                <div class="pairs">
                    {settings(&[Capacity, MaxFileMb, MaxMegapixels, MaxCaption, MaxAuthor, MaxLink, MaxQueue, MaxQueueMb])}
                    {settings(&[BrowserBurst, BrowserHourly, AddressBurst, AddressHourly])}
                </div>
            </Section>
            <div class="stack close save-bar" hidden=move || draft.change_count() == 0>
                <TaskError task />
                <div class="row">
                    <span>{move || words::Unsaved { count: draft.change_count() }.get()}</span>
                    <Button class="" task on_press=move || draft.discard()>{words::DISCARD}</Button>
                    <Button class="primary" task>{words::SAVE}</Button>
                </div>
            </div>
        </form>
    }
    .into_any()
}

/// Lists what a change of kind will write, since most of those fields are further down the page.
#[component]
fn KindChanges(draft: SettingsDraft) -> impl IntoView {
    let line = move |key: Key| {
        let label = match (key.group(), words::setting(key).0.get()) {
            (SettingGroup::Limits | SettingGroup::Floods, setting) => {
                words::LimitNamed { setting }.get()
            }
            (_, label) => label,
        };
        view! { <dt>{label}</dt><dd dir="auto">{words::setting_value(key, &draft.text(key))}</dd> }
    };
    let list = move || {
        let keys = Some(draft.changed_with_kind()).filter(|keys| !keys.is_empty())?;
        Some(view! {
            <div class="notice stack close kind-changes" role="status">
                <p>{words::KIND_ALSO_CHANGES}</p>
                <dl>{keys.into_iter().map(line).collect_view()}</dl>
            </div>
        })
    };
    list.into_any()
}

/// Saves the draft. If a setting is refused, focuses its field and returns an error.
pub async fn save(draft: SettingsDraft) -> Result<(), ErrorMessage> {
    let Some(refused) = draft.save().await? else { return Ok(()) };
    focus(refused);
    Err(ErrorMessage(words::NotSaved { setting: words::setting(refused).0.get() }.get()))
}

#[component]
fn WebhookTest(draft: SettingsDraft) -> impl IntoView {
    let task = Task::default();
    let test = move || {
        task.run(async move {
            save(draft).await?;
            request::send(api::post("/api/admin/webhook/test")).await?;
            toast(&words::TEST_SENT.get());
            Ok(())
        });
    };
    let label = move || {
        if draft.change_count() == 0 { words::SEND_TEST } else { words::SAVE_AND_TEST }.get()
    };
    view! {
        <div class="stack close" hidden=move || draft.text(Key::WebhookUrl).trim().is_empty()>
            <div class="row"><Button class="" task on_press=test>{label}</Button></div>
            <TaskError task />
        </div>
    }
    .into_any()
}
