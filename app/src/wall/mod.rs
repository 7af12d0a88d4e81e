//! The wall.

use leptos::prelude::*;

use crate::{
    text::wall,
    ui::{Empty, Frame},
};

pub fn explorer() -> AnyView {
    view! { <Frame>{embed()}</Frame> }.into_any()
}

pub fn embed() -> AnyView {
    view! { <Empty title=wall::EMPTY /> }.into_any()
}

pub fn display() -> AnyView {
    embed()
}
