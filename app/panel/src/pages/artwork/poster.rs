//! The section for ordering a poster: the wall as it is, or a collage of its pictures.

use leptos::prelude::*;
use tilewall_app_common::{site::site, text::Text};
use tilewall_app_logic::artwork::paper;
use tilewall_shared::{
    api::{
        Wall,
        moderation::{Paper, PosterOrder, PrintOrder},
    },
    grid::{Rect, TILE_PX},
    settings::WallKind,
};

use super::prints::{OrderedPrints, Prints, order};
use crate::{
    components::{Checkbox, Form, NumberField, Section, Select, Task},
    words,
};

const LAYOUTS: &[(bool, Text)] = &[(true, words::LAYOUT_COLLAGE), (false, words::LAYOUT_WALL)];
const ORIENTATIONS: &[(bool, Text)] = &[(false, words::PORTRAIT), (true, words::LANDSCAPE)];
/// The short and the long side of each paper, in millimetres.
const PAPERS: &[((u32, u32), Text)] = &[
    ((420, 594), words::PAPER_A),
    ((400, 500), words::PAPER_4_5),
    ((450, 600), words::PAPER_3_4),
    ((500, 700), words::PAPER_5_7),
    ((600, 900), words::PAPER_2_3),
    ((500, 500), words::PAPER_SQUARE),
];

#[component]
pub fn PosterSection(wall: Memo<Wall>, prints: Prints) -> impl IntoView {
    let is_collage = RwSignal::new(untrack(site).kind == WallKind::Event);
    let (sides, is_landscape) = (RwSignal::new(PAPERS[0].0), RwSignal::new(false));
    let collage = Memo::new(move |_| {
        let (short, long) = sides.get();
        let (width, height) = if is_landscape.get() { (long, short) } else { (short, long) };
        is_collage.get().then_some(Paper { width, height })
    });
    let frame = Memo::new(move |_| wall.get().extent().max(site().shape.unwrap_or_default()));
    let (task, is_part, plain) = (Task::default(), RwSignal::new(false), RwSignal::new(false));
    let start = frame.get_untracked();
    let [x, y, across, down] = [0, 0, start.width, start.height].map(RwSignal::new);
    let region = move || {
        let part = Rect { x: x.get(), y: y.get(), width: across.get(), height: down.get() };
        (is_part.get() && !is_collage.get()).then_some(part)
    };
    let tiles = Memo::new(move |_| region().map_or(frame.get(), Rect::size));
    // The width field tracks the suggested width until the admin edits it.
    let (width, dpi) = (RwSignal::new(0), RwSignal::new(PosterOrder::DEFAULT_DPI));
    Effect::new(move |suggested: Option<u32>| {
        let now = match collage.get() {
            Some(sheet) => paper::width_for_paper(sheet.width),
            None => paper::width_for_wall(tiles.get(), site().keep_pixels > 0),
        };
        if suggested.is_none_or(|suggested| suggested == width.get_untracked()) {
            width.set(now);
        }
        now
    });
    let paper_size = move || {
        let shape = collage.get().map_or(tiles.get().into(), |sheet| (sheet.width, sheet.height));
        let (width, height) = paper::printed_cm(width.get(), dpi.get(), shape);
        words::OnPaper { width, height }.get()
    };
    let full_size = move || {
        let pixels = u64::from(tiles.get().width) * u64::from(TILE_PX);
        (!is_collage.get()).then(|| words::AtFullSize { pixels }.get())
    };
    let make = move || {
        let poster = || PosterOrder {
            collage: collage.get(),
            region: region(),
            width: Some(width.get()),
            dpi: dpi.get(),
            plain: plain.get() && !is_collage.get(),
        };
        order(task, PrintOrder::Poster(untrack(poster)));
    };
    view! {
        <Section title=words::WALL_POSTER hint=words::POSTER_HINT>
            <Form task submit=words::MAKE_POSTER on_submit=make>
                <Select label=words::POSTER_LAYOUT options=LAYOUTS value=is_collage />
                <Show when=move || is_collage.get()>
                    <div class="two paper">
                        <Select label=words::PAPER options=PAPERS value=sides />
                        <Select label=words::ORIENTATION options=ORIENTATIONS value=is_landscape />
                    </div>
                </Show>
                <div class="two">
                    <NumberField label=words::PIXELS_WIDE value=width min=1 />
                    <NumberField label=words::DOTS_AN_INCH value=dpi min=1 />
                </div>
                <p class="muted small">{paper_size}" "{full_size}</p>
                <Show when=move || !is_collage.get()>
                    <Checkbox label=words::WITHOUT_COVER checked=plain />
                    <Checkbox label=words::ONLY_A_PART checked=is_part />
                </Show>
                <Show when=move || region().is_some()>
                    <div class="numbers">
                        <NumberField label=words::PIN_COLUMN value=x min=0 />
                        <NumberField label=words::PIN_ROW value=y min=0 />
                        <NumberField label=words::PIN_WIDTH value=across min=1 />
                        <NumberField label=words::PIN_HEIGHT value=down min=1 />
                    </div>
                </Show>
            </Form>
            <OrderedPrints prints task includes=|order| matches!(order, PrintOrder::Poster(_)) />
        </Section>
    }
    .into_any()
}
