//! Signing in, and creating an account from an invitation link.

use leptos::{prelude::*, task::spawn_local};
use tilewall_app_common::{
    api, router,
    text::Text,
    ui::{Failure, Loading},
};
use tilewall_shared::api::moderation::{Account, Join, Session, SignIn};

use crate::{
    components::{Form, LazyDialog, Task, TextField},
    server::{outbox, request, session},
    words,
};

/// Shows `children` to a signed-in moderator, and `signed_out` to anyone else.
#[component]
pub fn WithSession(#[prop(into)] signed_out: ViewFn, children: ChildrenFn) -> impl IntoView {
    let error = RwSignal::new(None);
    let load_session = move || {
        error.set(None);
        spawn_local(async move {
            match request::json(api::get("/api/session")).await {
                Ok(session) => session::set(session),
                Err(failure) => _ = error.try_set(Some(failure)),
            }
        });
    };
    if session::current().read_untracked().is_none() {
        load_session();
    }
    let content = move || match (session::current().get(), error.get()) {
        (None, None) => view! { <Loading /> }.into_any(),
        (None, Some(error)) => view! { <Failure error retry=load_session /> }.into_any(),
        (Some(Session { name: None, .. }), _) => signed_out.run(),
        (Some(_), _) => untrack(|| {
            outbox::start();
            children()
        }),
    };
    content.into_any()
}

#[component]
pub fn AuthLayout(title: Text, #[prop(into)] hint: ViewFn, children: Children) -> impl IntoView {
    view! {
        <div class="page entrance">
            <div class="card stack">
                <h1>{title}</h1>
                <p class="muted">{move || hint.run()}</p>
                {children()}
            </div>
        </div>
    }
    .into_any()
}

#[component]
pub fn SignInPage() -> impl IntoView {
    view! { <AuthLayout title=words::TITLE hint=|| words::SIGN_IN_HINT.get()><SignInForm /></AuthLayout> }
}

/// A sign-in dialog that opens over the page when the session expires, so that no input is lost.
#[component]
pub fn SessionExpiredDialog() -> impl IntoView {
    // If the moderator dismisses the dialog, the next unauthorised request reopens it.
    let open = session::expired();
    view! {
        <LazyDialog open title=words::SIGN_IN>
            <p class="muted">{words::SESSION_ENDED}</p>
            <Show when=move || open.get()><SignInForm /></Show>
        </LazyDialog>
    }
    .into_any()
}

#[component]
fn SignInForm() -> impl IntoView {
    let name = RwSignal::new(session::name().unwrap_or_default());
    let (password, task) = (RwSignal::new(String::new()), Task::default());
    let sign_in = move || {
        let body = SignIn { name: name.get_untracked(), password: password.get_untracked() };
        task.run(async move {
            session::set(request::json(api::post("/api/session").body(&body)).await?);
            Ok(())
        });
    };
    view! {
        <Form task submit=words::SIGN_IN on_submit=sign_in>
            <TextField label=words::NAME value=name autocomplete="username" />
            <TextField label=words::PASSWORD value=password kind="password" autocomplete="current-password" />
        </Form>
    }
    .into_any()
}

#[component]
pub fn JoinPage() -> impl IntoView {
    let (name, password) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let task = Task::default();
    let join = move || {
        let body = Join {
            invitation: router::fragment(),
            name: name.get_untracked(),
            password: password.get_untracked(),
        };
        task.run(async move {
            session::set(request::json(api::post("/api/accounts").body(&body)).await?);
            let next_page = if is_only_account().await { "/moderate/set-up" } else { "/moderate" };
            router::navigate(next_page);
            Ok(())
        });
    };
    view! {
        <AuthLayout title=words::WELCOME hint=|| words::JOIN_HINT.get()>
            <Form task submit=words::CREATE_ACCOUNT on_submit=join>
                <TextField label=words::NAME value=name autocomplete="username" />
                <TextField label=words::PASSWORD value=password kind="password" autocomplete="new-password" />
            </Form>
            <a href="/moderate">{words::HAVE_ACCOUNT}</a>
        </AuthLayout>
    }
    .into_any()
}

/// Whether the new account is the first admin's. An error counts as false, which only skips the
/// set-up page: the same options are on the settings page.
async fn is_only_account() -> bool {
    let accounts = request::json::<Vec<Account>>(api::get("/api/admin/accounts"));
    session::is_admin() && accounts.await.is_ok_and(|accounts| accounts.len() == 1)
}
