//! The dialog in which a visitor reports a picture.

use leptos::{prelude::*, task::spawn_local};
use tilewall_shared::api::{
    PictureId,
    moderation::{NewReport, ReportReason},
};
use web_sys::{FormData, HtmlFormElement, SubmitEvent};

use crate::{
    api::{self, ApiError},
    browser::random_key,
    text::reports,
    ui::{Dialog, reactive_flag, reactive_view, toast},
    words,
};

/// After this long without a response, an error is shown and the report can be sent again.
const SEND_TIMEOUT_MS: u32 = 30_000;

#[component]
pub fn Report(picture: PictureId) -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <button type="button" class="button small quiet" on:click=move |_| open.set(true)>{words::REPORT}</button>
        <Dialog open title=words::REPORT><ReportForm picture open /></Dialog>
    }
}

/// The report form, which keeps its input until the server has accepted the report.
#[component]
fn ReportForm(picture: PictureId, open: RwSignal<bool>) -> impl IntoView {
    let (sending, failure) = (RwSignal::new(false), RwSignal::new(None::<ApiError>));
    // The idempotency key is reused until the form is edited, so a retry files no second report.
    let key = StoredValue::new(None::<String>);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let form = event_target::<HtmlFormElement>(&event);
        key.update_value(|key| *key = key.take().or_else(random_key));
        let Some(report) = read_form(&form, key.get_value()).filter(|_| !sending.get_untracked())
        else {
            return;
        };
        sending.set(true);
        failure.set(None);
        spawn_local(async move {
            let request = api::post(&format!("/api/pictures/{picture}/reports")).body(&report);
            let sent = request.timeout(SEND_TIMEOUT_MS).send().await;
            sending.try_set(false);
            match sent {
                Ok(_) => {
                    form.reset();
                    open.try_set(false);
                    toast(&words::REPORTED.get());
                }
                Err(error) if open.try_get_untracked() != Some(true) => toast(&error.message()),
                Err(error) => failure.set(Some(error)),
            }
        });
    };
    let reasons = ReportReason::ALL.map(|reason| {
        view! {
            <label><input type="radio" name="reason" value=reason.name() required />{reports::reason(reason)}</label>
        }
    });
    let label = move || if sending.get() { words::SENDING } else { words::SEND_REPORT }.get();
    view! {
        <form class="stack report" on:submit=submit on:input=move |_| key.set_value(None)>
            <fieldset><legend>{words::WHAT_IS_WRONG}</legend>{Vec::from(reasons)}</fieldset>
            <label class="field"><span>{words::REPORT_DETAILS}</span><input name="details" dir="auto" autocomplete="off" /></label>
            <label class="field"><span>{words::YOUR_CONTACT}</span><input name="contact" autocomplete="email" /></label>
            <p class="muted small">{words::REPORT_HINT}</p>
            {reactive_view(move || failure.get().map(|error| view! { <p class="notice error" role="alert">{error.message()}</p> }))}
            <button class="button primary" disabled=reactive_flag(move || sending.get())>{reactive_view(label)}</button>
        </form>
    }
    .into_any()
}

fn read_form(form: &HtmlFormElement, key: Option<String>) -> Option<NewReport> {
    let fields = FormData::new_with_form(form).ok()?;
    let field = |name| fields.get(name).as_string().filter(|text| !text.trim().is_empty());
    let chosen = field("reason")?;
    let reason = ReportReason::ALL.into_iter().find(|reason| reason.name() == chosen)?;
    Some(NewReport { reason, details: field("details"), contact: field("contact"), key })
}
