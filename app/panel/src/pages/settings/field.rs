//! The form field for one setting: its label, a control that suits its rule, and its notes.

use leptos::prelude::*;
use tilewall_app_common::text::Text;
use tilewall_shared::{
    language::Language,
    settings::{Key, SettingRule},
};

use super::draft::{SettingsDraft, has_pictures};
use crate::words;

/// Returns the DOM id of a setting's control.
pub fn id(key: Key) -> String {
    format!("setting-{}", key.name())
}

#[component]
pub fn SettingField(
    draft: SettingsDraft,
    key: Key,
    /// Replaces the setting's usual label and hint.
    #[prop(optional)]
    wording: Option<(Text, Option<Text>)>,
    /// Called before the admin's choice among described values is applied.
    #[prop(optional, into)]
    before_choice: Option<Callback<()>>,
) -> impl IntoView {
    let (label, hint) = wording.unwrap_or_else(|| words::setting(key));
    let control = SettingControl { draft, key };
    let notes = view! {
        <div id=format!("{}-notes", id(key)) class="notes">
            {move || draft.refusal(key).map(|why| view! { <p class="refusal" role="alert">{why}</p> })}
            {move || draft.is_locked(key).then(|| {
                view! { <p><span class="badge">{words::LOCKED}</span>" "{words::SetBy { flag: key.flag(), variable: key.env_var() }.get()}</p> }
            })}
            {hint.map(|hint| view! { <p>{hint}</p> })}
            {move || control.is_fixed_cell().then(|| view! { <p>{words::CELL_IS_FIXED}</p> })}
        </div>
    };
    let labelled =
        |control: AnyView| view! { <label for=id(key)>{label}</label>{control} }.into_any();
    let body = match key.rule() {
        SettingRule::Switch => {
            view! { <label class="check">{control.switch()}<span>{label}</span></label> }.into_any()
        }
        SettingRule::Languages => {
            view! { <fieldset><legend>{label}</legend>{control.languages()}</fieldset> }.into_any()
        }
        SettingRule::Markdown | SettingRule::Phrases(_) => labelled(control.text_area()),
        SettingRule::Colour => labelled(control.colour()),
        SettingRule::Choice(_) if words::choices(key).iter().all(|(.., hint)| hint.is_some()) => {
            view! { <fieldset><legend>{label}</legend>{control.radio_cards(before_choice)}</fieldset> }.into_any()
        }
        SettingRule::Choice(_) | SettingRule::NumberChoice(_) => labelled(control.select()),
        SettingRule::Number(..) => labelled(control.text_input("numeric")),
        SettingRule::Url => labelled(control.text_input("url")),
        SettingRule::Text(_) | SettingRule::RequiredText(_) | SettingRule::Shape => {
            labelled(control.text_input("text"))
        }
    };
    view! { <div class="field setting">{body}{notes}</div> }.into_any()
}

#[derive(Clone, Copy)]
struct SettingControl {
    draft: SettingsDraft,
    key: Key,
}

impl SettingControl {
    fn text(self) -> String {
        self.draft.text(self.key)
    }

    fn is_fixed_cell(self) -> bool {
        self.key == Key::Cell && has_pictures()
    }

    fn on_input(self, event: web_sys::Event) {
        self.draft.set(self.key, event_target_value(&event));
    }

    fn attributes(self) -> impl leptos::attr::Attribute {
        let Self { draft, key } = self;
        view! {
            <{..}
                id=id(key)
                disabled=move || draft.is_locked(key) || self.is_fixed_cell()
                aria-invalid=move || draft.refusal(key).map(|_| "true")
                aria-describedby=format!("{}-notes", id(key))
            />
        }
    }

    fn text_input(self, keyboard: &'static str) -> AnyView {
        view! {
            <input
                type="text"
                dir="auto"
                autocomplete="off"
                inputmode=keyboard
                prop:value=move || self.text()
                on:input=move |event| self.on_input(event)
                {..self.attributes()}
            />
        }
        .into_any()
    }

    fn select(self) -> AnyView {
        let option = |&(value, label, _): &words::Choice| {
            view! { <option value=value prop:selected=move || self.text() == value>{label}</option> }
        };
        let options = words::choices(self.key).iter().map(option).collect_view();
        view! { <select on:change=move |event| self.on_input(event) {..self.attributes()}>{options}</select> }
            .into_any()
    }

    fn radio_cards(self, before_choice: Option<Callback<()>>) -> AnyView {
        let Self { draft, key } = self;
        let card = |&(value, label, description): &words::Choice| {
            let needs_private_wall = (key, value) == (Key::Review, "after");
            let is_disabled = move || {
                draft.is_locked(key) || needs_private_wall && draft.text(Key::Access) == "public"
            };
            let choose = move |_| {
                before_choice.inspect(|callback| callback.run(()));
                draft.set(key, value.into());
            };
            view! {
                <label class="radio-card">
                    <input type="radio" name=key.name() disabled=is_disabled prop:checked=move || self.text() == value on:change=choose />
                    <span><strong>{label}</strong><span class="muted">{description.map(IntoRender::into_render)}</span></span>
                </label>
            }
        };
        let cards = words::choices(key).iter().map(card).collect_view();
        view! { <div class="radio-cards" id=id(key) tabindex="-1">{cards}</div> }.into_any()
    }

    fn text_area(self) -> AnyView {
        view! {
            <textarea rows="5" dir="auto" prop:value=move || self.text() on:input=move |event| self.on_input(event) {..self.attributes()} />
        }
        .into_any()
    }

    fn colour(self) -> AnyView {
        let Self { draft, key } = self;
        let picked = move || {
            self.text().parse().unwrap_or(tilewall_shared::colour::Colour::BLACK).to_string()
        };
        view! {
            <div class="row colour">
                <input
                    type="color"
                    aria-label=words::PICK_COLOUR
                    disabled=move || draft.is_locked(key)
                    prop:value=picked
                    on:input=move |event| self.on_input(event)
                />
                {self.text_input("text")}
            </div>
        }
        .into_any()
    }

    fn switch(self) -> AnyView {
        let Self { draft, key } = self;
        view! {
            <input
                type="checkbox"
                prop:checked=move || self.text() == "true"
                on:change=move |event| draft.set(key, event_target_checked(&event).to_string())
                {..self.attributes()}
            />
        }
        .into_any()
    }

    fn languages(self) -> AnyView {
        let Self { draft, key } = self;
        let is_offered = move |it: Language| self.text().lines().any(|code| code == it.code());
        let choice = move |language: Language| {
            let change = move |event| {
                let mut offered = Language::all();
                offered.retain(|&other| match other == language {
                    true => event_target_checked(&event),
                    false => untrack(|| is_offered(other)),
                });
                draft.set(key, Vec::from_iter(offered.into_iter().map(Language::code)).join("\n"));
            };
            view! {
                <label class="check">
                    <input type="checkbox" disabled=move || draft.is_locked(key) prop:checked=move || is_offered(language) on:change=change />
                    <span lang=language.tag()>{language.name()}</span>
                </label>
            }
        };
        let choices = Language::all().into_iter().map(choice).collect_view();
        view! { <div class="row choices-of" id=id(key) tabindex="-1">{choices}</div> }.into_any()
    }
}
