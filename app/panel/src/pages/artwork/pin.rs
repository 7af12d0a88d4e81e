//! The section for pinning a picture at a chosen position on the wall.

use leptos::prelude::*;
use tilewall_app_common::{api, site::site, text::common};
use tilewall_app_logic::artwork::cells;
use tilewall_shared::{
    api::{Picture, Wall, moderation::NewPin},
    grid::{BLOCK_TILES, Rect},
};
use web_sys::File;

use super::{map::PinMap, pin_preview::PinPreview};
use crate::{
    components::{
        Button, Checkbox, CropModeField, FileButton, Form, NumberField, Section, Task, TextField,
        non_blank,
    },
    decisions::landmark,
    server::request,
    words,
};

/// The pin's place. Its fields count cells, so that it cannot be off the wall's grid.
#[derive(Clone, Copy)]
pub struct PinRect {
    pub x: RwSignal<u32>,
    pub y: RwSignal<u32>,
    width: RwSignal<u32>,
    height: RwSignal<u32>,
    /// The side of a cell in tiles. It is 1 on a wall without a cell.
    pub cell: u32,
}

impl PinRect {
    fn new() -> Self {
        let (x, y, width, height) = Default::default();
        Self { x, y, width, height, cell: untrack(site).cell.max(1) }
    }

    /// Returns the place in tiles, as it was typed.
    fn typed(self) -> Rect {
        let [x, y, width, height] = [self.x, self.y, self.width, self.height]
            .map(|cells| cells.get().saturating_mul(self.cell));
        Rect { x, y, width, height }
    }

    /// Returns the place in tiles, limited to the sizes that a picture can have.
    pub fn get(self) -> Rect {
        let (typed, side) = (self.typed(), |tiles: u32| tiles.clamp(self.cell, BLOCK_TILES));
        Rect { width: side(typed.width), height: side(typed.height), ..typed }
    }

    fn suggest(self, wall: Wall, ratio: f64) {
        let Rect { x, y, width, height } =
            cells::suggest_pin(site().shape, wall.extent(), ratio, self.cell);
        self.x.set(x);
        self.y.set(y);
        self.width.set(width);
        self.height.set(height);
    }
}

#[component]
pub fn PinSection(wall: Memo<Wall>) -> impl IntoView {
    let (task, file) = (Task::default(), RwSignal::new_local(None::<File>));
    let pinned = RwSignal::new(None::<Picture>);
    let choose = move |files: Vec<File>| {
        pinned.set(None);
        file.set(files.into_iter().next());
    };
    let done = Callback::new(move |picture| {
        file.set(None);
        pinned.set(Some(picture));
    });
    let success_notice = move || {
        let link = format!("/p/{}", pinned.read().as_ref()?.id);
        Some(
            view! { <p class="notice success" role="status">{words::PINNED}" "<a href=link>{words::SEE_ON_WALL}</a></p> },
        )
    };
    view! {
        <Section title=words::PIN_A_PICTURE hint=words::PIN_HINT>
            <div class="row">
                <FileButton label=words::CHOOSE_TO_PIN task on_choose=choose />
                <Show when=move || file.read().is_some()>
                    <Button class="" task on_press=move || file.set(None)>{common::CANCEL}</Button>
                </Show>
            </div>
            {success_notice}
            {move || file.get().map(|file| view! { <PinForm file wall task done /> })}
        </Section>
    }
    .into_any()
}

#[component]
fn PinForm(file: File, wall: Memo<Wall>, task: Task, done: Callback<Picture>) -> impl IntoView {
    let (place, caption, author) = (PinRect::new(), RwSignal::default(), RwSignal::default());
    let suggest = move |ratio| untrack(|| place.suggest(wall.get(), ratio));
    suggest(1.0);
    let (crop_mode, tiles) = (RwSignal::default(), Memo::new(move |_| place.get().size()));
    let preview = PinPreview::new(&file, crop_mode, tiles);
    Effect::new(move || {
        if let Some((width, height)) = preview.size() {
            suggest(f64::from(width) / f64::from(height));
        }
    });
    let (file, is_landmark) = (StoredValue::new_local(file), RwSignal::new(true));
    let pin = move || {
        let file = file.get_value();
        let pin = NewPin {
            name: file.name(),
            place: untrack(|| place.typed()),
            crop_mode: crop_mode.get_untracked(),
            caption: non_blank(caption),
            author: non_blank(author),
        };
        let is_landmark = is_landmark.get_untracked();
        task.run(async move {
            let reply = request::upload(api::post("/api/admin/pins"), Some(&pin), [&*file]).await?;
            let picture: Picture = api::parse(&reply)?;
            let featured =
                if is_landmark { landmark::set_featured(picture.id, true).await } else { Ok(()) };
            done.try_run(picture);
            featured
        });
    };
    view! {
        <PinMap wall place>{preview.image()}</PinMap>
        <Form task submit=words::PIN_HERE on_submit=pin>
            <div class="numbers">
                <NumberField label=words::PIN_COLUMN value=place.x min=0 />
                <NumberField label=words::PIN_ROW value=place.y min=0 />
                <NumberField label=words::PIN_WIDTH value=place.width min=1 />
                <NumberField label=words::PIN_HEIGHT value=place.height min=1 />
            </div>
            {(place.cell > 1).then(|| view! { <p class="muted small">{words::PIN_IN_CELLS}</p> })}
            <div class="pin-crop">
                <div class="thumb" role="img" aria-label=words::PIN_PREVIEW hidden=move || preview.size().is_none()
                    style=("--width", move || tiles.get().width.to_string()) style=("--height", move || tiles.get().height.to_string())>
                    <span class="whole">{preview.image()}</span>
                </div>
                <CropModeField value=crop_mode />
            </div>
            <div class="two">
                <TextField label=words::PIN_CAPTION value=caption />
                <TextField label=words::PIN_AUTHOR value=author />
            </div>
            <Checkbox label=words::PIN_AS_LANDMARK checked=is_landmark />
        </Form>
    }
    .into_any()
}
