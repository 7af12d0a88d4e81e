//! The page on which a moderator chooses a new password, with a link from an admin.

use leptos::{prelude::*, task::spawn_local};
use tilewall_app_common::{
    api::{self, ApiError},
    router,
    ui::{Failure, Loading},
};
use tilewall_shared::{
    api::moderation::{PasswordReset, ResetAccount, ResetCheck, Session, SignIn},
    refusal::Refusal,
};

use crate::{
    components::{Form, Task, TextField},
    server::{request, session},
    sign_in::AuthLayout,
    words,
};

#[component]
pub fn PasswordResetPage() -> impl IntoView {
    // Opening a newer link in the same tab changes only the fragment, and loads no new page.
    let secret = Memo::new(|_| {
        router::path();
        router::fragment()
    });
    (move || view! { <CheckedLink secret=secret.get() /> }).into_any()
}

/// Asks the server about the link, and shows the form only if the link works.
#[component]
fn CheckedLink(secret: String) -> impl IntoView {
    let secret = StoredValue::new(secret);
    let account = RwSignal::new(None::<Result<ResetAccount, ApiError>>);
    let check = move || {
        account.set(None);
        let body = ResetCheck { secret: secret.get_value() };
        let call = api::post("/api/password-reset/check").body(&body);
        spawn_local(async move { _ = account.try_set(Some(request::json(call).await)) });
    };
    check();
    let content = move || match account.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Ok(ResetAccount { name })) => view! { <ResetForm secret name /> }.into_any(),
        Some(Err(error)) if error.body.code == Refusal::BadResetLink.code() => view! {
            <AuthLayout title=words::LINK_HAS_ENDED hint=move || error.message()>
                <a href="/moderate">{words::SIGN_IN}</a>
            </AuthLayout>
        }
        .into_any(),
        Some(Err(error)) => view! { <Failure error retry=check /> }.into_any(),
    };
    content.into_any()
}

#[component]
fn ResetForm(secret: StoredValue<String>, name: String) -> impl IntoView {
    let (password, task) = (RwSignal::new(String::new()), Task::default());
    let (username, account) = (name.clone(), StoredValue::new(name.clone()));
    let reset = move || {
        let (secret, name) = (secret.get_value(), account.get_value());
        task.run(async move {
            session::set(reset_and_sign_in(secret, name, password.get_untracked()).await?);
            router::navigate("/moderate");
            Ok(())
        });
    };
    let hint = move || words::ResetHint { name: &name }.get();
    view! {
        <AuthLayout title=words::RESET_TITLE hint>
            <Form task submit=words::SET_PASSWORD on_submit=reset>
                // This tells a password manager which account the password is for.
                <input type="text" hidden autocomplete="username" value=username />
                <TextField label=words::NEW_PASSWORD value=password kind="password" autocomplete="new-password" />
            </Form>
        </AuthLayout>
    }
    .into_any()
}

async fn reset_and_sign_in(
    secret: String,
    name: String,
    password: String,
) -> Result<Session, ApiError> {
    let reset = PasswordReset { secret, password: password.clone() };
    match request::json(api::post("/api/password-reset").body(&reset)).await {
        // An earlier try may have used the link, and its response been lost.
        Err(error) if error.body.code == Refusal::BadResetLink.code() => {
            let sign_in = api::post("/api/session").body(&SignIn { name, password });
            request::json(sign_in).await.map_err(|_wrong_password| error)
        }
        result => result,
    }
}
