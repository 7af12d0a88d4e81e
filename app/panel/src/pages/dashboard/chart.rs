//! A bar chart whose values can be read by pointer, touch, keyboard or screen reader.

use leptos::{html, prelude::*};
use tilewall_app_common::text::{Text, format};
use tilewall_app_logic::review::charts;
use web_sys::{KeyboardEvent, PointerEvent};

use crate::words;

/// The chart's height in SVG units. Each bar's slot is one unit wide.
const HEIGHT: f64 = 100.0;
/// The height of the smallest value that is not zero, which keeps it visible beside large ones.
const MIN_HEIGHT: f64 = 1.0;

#[derive(Clone, PartialEq)]
pub struct Bar {
    /// One value for each series, stacked from the bottom.
    pub values: Vec<u64>,
    /// The bar's time and values in words.
    pub description: String,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Count,
    Seconds,
}

impl Unit {
    pub fn format(self, value: u64) -> String {
        match self {
            Self::Count => format::count(value),
            Self::Seconds => words::duration(value),
        }
    }

    fn axis_top(self, most: u64) -> u64 {
        match self {
            Self::Count => charts::count_axis(most),
            Self::Seconds => charts::duration_axis(most),
        }
    }
}

/// Draws the bars, oldest first, below a line that describes the selected bar or else the newest.
/// The plot is a slider that selects a bar, so a screen reader announces each description.
#[component]
pub fn BarChart(
    label: Text,
    /// The CSS class of each series.
    series: &'static [&'static str],
    unit: Unit,
    bars: Memo<Vec<Bar>>,
    /// The labels at the two ends of the time axis.
    ends: Signal<[String; 2]>,
) -> impl IntoView {
    let (plot, selected) = (NodeRef::<html::Div>::new(), RwSignal::new(None::<usize>));
    let count = move || bars.read().len().max(1);
    let current = move || selected.get().unwrap_or(usize::MAX).min(count() - 1);
    let description = move || bars.read().get(current()).map(|bar| bar.description.clone());
    // The top of the axis, or `None` if every value is zero.
    let top = Memo::new(move |_| {
        let most: u64 = bars.read().iter().map(|bar| bar.values.iter().sum()).max()?;
        (most > 0).then(|| unit.axis_top(most))
    });
    let point = move |event: PointerEvent| {
        let Some(plot) = plot.get_untracked() else { return };
        let rect = plot.get_bounding_client_rect();
        let fraction = (f64::from(event.client_x()) - rect.left()) / rect.width();
        selected.set(Some((fraction * untrack(count) as f64) as usize));
    };
    // A finger's selection stays after it is lifted, so that it can be read.
    let leave = move |event: PointerEvent| {
        if event.pointer_type() == "mouse" {
            selected.set(None);
        }
    };
    let step = move |event: KeyboardEvent| {
        let index = match &*event.key() {
            "ArrowLeft" | "ArrowDown" => untrack(current).saturating_sub(1),
            "ArrowRight" | "ArrowUp" => untrack(current) + 1,
            "Home" => 0,
            "End" => usize::MAX,
            _ => return,
        };
        event.prevent_default();
        selected.set(Some(index));
    };
    let paths = series.iter().enumerate().map(|(index, &class)| {
        view! { <path class=class d=move || outline(&bars.read(), index, top.get().unwrap_or(1)) /> }
    });
    let paths = paths.collect_view();
    let highlight = move || selected.get().map(|_| format!("M{} 0h1V{HEIGHT}h-1z", current()));
    let tick = move |divisor: u64| move || top.get().map(|top| unit.format(top / divisor));
    view! {
        <div class="chart">
            <p class="readout small" aria-hidden="true">{description}</p>
            <div class="ticks muted" aria-hidden="true"><span>{tick(1)}</span><span>{tick(2)}</span></div>
            <div class="plot" node_ref=plot role="slider" tabindex="0" aria-label=label
                aria-valuemin="0" aria-valuemax=move || count() - 1 aria-valuenow=current aria-valuetext=description
                on:pointerdown=point on:pointermove=point on:pointerleave=leave on:keydown=step on:blur=move |_| _ = selected.try_set(None)>
                <svg viewBox=move || format!("0 0 {} {HEIGHT}", count()) preserveAspectRatio="none" aria-hidden="true">
                    <path class="highlight" d=highlight />
                    {paths}
                </svg>
                <Show when=move || top.get().is_none()><span class="nothing muted small">{words::NOTHING_IN_PERIOD}</span></Show>
            </div>
            <div class="axis muted" aria-hidden="true">
                {move || ends.get().map(|text| view! { <span>{text}</span> })}
            </div>
        </div>
    }
    .into_any()
}

/// Returns the SVG path of one series, which is stacked on those before it.
fn outline(bars: &[Bar], series: usize, top: u64) -> String {
    let height = |&value: &u64| match value {
        0 => 0.0,
        _ => (value as f64 * HEIGHT / top as f64).max(MIN_HEIGHT),
    };
    let rectangle = |(index, bar): (usize, &Bar)| {
        let base = HEIGHT - bar.values[..series].iter().map(height).sum::<f64>();
        format!("M{index}.15 {base:.2}h.7v-{:.2}h-.7z", height(&bar.values[series]))
    };
    bars.iter().enumerate().map(rectangle).collect()
}
