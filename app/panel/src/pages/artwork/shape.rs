//! The section for choosing whether the wall grows or has a fixed width and height.

use leptos::prelude::*;
use serde_json::json;
use tilewall_app_common::{site::site, text::Text, ui::toast};
use tilewall_app_logic::artwork::{
    cells,
    seams::{self, Seamless},
};
use tilewall_shared::{api::Wall, grid::Size, settings::Key, shape::Shape};

use super::shape_draft::{RATIOS, ShapeDraft};
use crate::{
    components::{Button, Form, NumberField, Section, Select, Task},
    pages::settings::locked_settings,
    words,
};

const KINDS: &[(bool, Text)] = &[(false, words::IT_GROWS), (true, words::IT_IS_FIXED)];

#[component]
pub fn ShapeSection(wall: Memo<Wall>, shape: ShapeDraft) -> impl IntoView {
    let task = Task::default();
    let save = move || {
        let fixed = untrack(|| shape.is_fixed.get().then(|| Shape(shape.size.get())));
        let mut changes = vec![(Key::Shape, json!(fixed))];
        let side = shape.new_side.get_untracked().filter(|_| fixed.is_some());
        changes.extend(side.map(|side| (Key::DefaultSide, json!(side))));
        task.run(async move {
            super::save(changes).await?;
            shape.new_side.try_set(None);
            toast(&words::SAVED.get());
            Ok(())
        });
    };
    view! {
        <Section title=words::SHAPE hint=words::SHAPE_HINT>
            <Form task submit=words::SAVE_SHAPE on_submit=save>
                <Select label=words::THE_WALL options=KINDS value=shape.is_fixed />
                <Show when=move || shape.is_fixed.get()>
                    <Show when=|| site().cell == 0 fallback=move || view! { <CellFields wall shape /> }>
                        <TileFields wall shape />
                    </Show>
                </Show>
            </Form>
        </Section>
    }
    .into_any()
}

#[component]
fn CellFields(wall: Memo<Wall>, shape: ShapeDraft) -> impl IntoView {
    let summary = move || {
        let cell = site().cell.max(1);
        let grid @ Size { width: columns, height: rows } = cells::covering(shape.size.get(), cell);
        words::ShapeCells { columns, rows, pictures: grid.tiles(), taken: wall.get().pictures }
            .get()
    };
    view! {
        <div class="two">
            <NumberField label=words::MOST_PICTURES value=shape.pictures min=1 />
            <Select label=words::PROPORTIONS options=RATIOS value=shape.ratio />
        </div>
        <p class="muted small">{summary}</p>
        <p class="notice small">{words::SHAPE_IS_A_CAP}</p>
    }
    .into_any()
}

#[component]
fn TileFields(wall: Memo<Wall>, shape: ShapeDraft) -> impl IntoView {
    let summary = move || {
        let size = shape.possible_shape()?;
        let pictures = seams::capacity(size, shape.picture());
        Some(words::ShapeTiles { tiles: size.tiles(), pictures, taken: wall.get().tiles }.get())
    };
    let new_side = move || {
        let picture = seams::photo_size(shape.new_side.get()?).to_string();
        Some(view! { <p class="notice small">{words::UsualSizeWillChange { picture }.get()}</p> })
    };
    view! {
        <div class="two">
            <NumberField label=words::TILES_WIDE value=shape.width min=1 />
            <NumberField label=words::TILES_HIGH value=shape.height min=1 />
        </div>
        <p class="muted small">{summary}</p>
        <SeamWarning wall shape />
        {new_side}
    }
    .into_any()
}

/// Warns of seams, and offers a usual size and a shape that leave none.
#[component]
fn SeamWarning(wall: Memo<Wall>, shape: ShapeDraft) -> impl IntoView {
    let locked = locked_settings();
    let with_seams = Memo::new(move |_| {
        shape.possible_shape().filter(|size| seams::has_seams(*size, shape.picture()))
    });
    let offer = Memo::new(move |_| {
        let (side, is_locked) =
            (shape.side(), locked.value.read().as_ref()?.contains(&Key::DefaultSide));
        let sides = if is_locked { side..=side } else { 1..=site().limits.side };
        seams::closest_seamless(with_seams.get()?, wall.get().extent(), side, sides)
    });
    let button = move |Seamless { side, shape: size }| {
        let accept = move || {
            shape.width.set(size.width);
            shape.height.set(size.height);
            shape.new_side.set(Some(side).filter(|side| *side != site().default_side));
        };
        let label = move || {
            words::UseSeamless {
                picture: seams::photo_size(side).to_string(),
                shape: size.to_string(),
            }
            .get()
        };
        view! { <Button on_press=accept>{label}</Button> }
    };
    view! {
        <Show when=move || with_seams.read().is_some()>
            <div class="notice warning small stack close seam-warning">
                <p>{move || words::HasSeams { picture: shape.picture().to_string() }.get()}</p>
                {move || offer.get().map(button)}
            </div>
        </Show>
    }
    .into_any()
}
