//! A dated list row, used for audit log entries, bans, accounts and the like.

use leptos::prelude::*;
use tilewall_app_common::text::Text;

use crate::{
    components::{Button, Task, TaskError, Timestamp},
    server::request,
};

#[slot]
pub struct Buttons {
    children: Children,
}

#[component]
pub fn RecordRow(
    at: i64,
    task: Task,
    buttons: Buttons,
    /// Content that spans the row, below its text and buttons.
    #[prop(optional, into)]
    footer: ViewFn,
    children: Children,
) -> impl IntoView {
    view! {
        <li>
            <Timestamp at />
            <div class="row what">{children()}</div>
            <div class="row">{(buttons.children)()}</div>
            {footer.run()}
            <TaskError task />
        </li>
    }
    .into_any()
}

#[component]
pub fn DeleteButton(label: Text, url: String, task: Task) -> impl IntoView {
    let delete = move || {
        let url = url.clone();
        task.run(async move { Ok(request::delete(url).await?) });
    };
    view! { <Button task on_press=delete>{label}</Button> }.into_any()
}
