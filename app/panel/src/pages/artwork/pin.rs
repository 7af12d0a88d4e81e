//! The section for pinning a picture at a chosen position on the wall.

use leptos::prelude::*;
use tilewall_app_common::{api, site::site, text::common};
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

#[derive(Clone, Copy, Default)]
pub struct PinRect {
    pub x: RwSignal<u32>,
    pub y: RwSignal<u32>,
    width: RwSignal<u32>,
    height: RwSignal<u32>,
}

impl PinRect {
    pub fn get(self) -> Rect {
        let side = |tiles: RwSignal<u32>| tiles.get().clamp(1, BLOCK_TILES);
        Rect {
            x: self.x.get(),
            y: self.y.get(),
            width: side(self.width),
            height: side(self.height),
        }
    }

    /// Sets an initial size and position. The size is about a quarter of the wall's shorter side,
    /// with the aspect ratio `ratio`. The picture is centred on a wall with a fixed shape, and goes
    /// in the free space to the right of a growing wall.
    fn suggest(self, wall: Wall, ratio: f64) {
        let shape = site().shape;
        let frame = shape.unwrap_or(wall.extent());
        let side = f64::from((frame.width.min(frame.height) / 4).clamp(4, BLOCK_TILES));
        let tiles = |part: f64| ((side * part.min(1.0)).round() as u32).max(1);
        let (width, height) = (tiles(ratio), tiles(ratio.recip()));
        self.width.set(width);
        self.height.set(height);
        self.x.set(shape.map_or(wall.width, |shape| shape.width.saturating_sub(width) / 2));
        self.y.set(frame.height.saturating_sub(height) / 2);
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
    let (place, caption, author) = (PinRect::default(), RwSignal::default(), RwSignal::default());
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
        let (width, height) = (place.width.get_untracked(), place.height.get_untracked());
        let place = Rect { width, height, ..untrack(|| place.get()) };
        let pin = NewPin {
            name: file.name(),
            place,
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
