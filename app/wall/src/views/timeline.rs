//! The timeline: a slider through the wall's history, and a button that plays it.

use gloo::timers::callback::Interval;
use leptos::{html, prelude::*};
use tilewall_shared::history::Moment;

use super::sharing::share_view_button;
use crate::{
    address::WallAddress,
    effect,
    logic::anchor::Anchor,
    text::{common, format},
    ui::{icon, icon_button, reactive_view},
    viewer::{Viewer, now, set_if_changed},
    words,
};

/// The duration of a full playback, unless the wall has too few pictures to fill that time.
const PLAY_MS: f64 = 12_000.0;
const MAX_STOP_MS: f64 = 400.0;
const FRAME_MS: u32 = 33;

/// Opens the timeline at the present, or closes it.
pub fn toggle_timeline(viewer: Viewer) {
    viewer.set_moment(viewer.moment.get_untracked().is_none().then_some(Moment::NOW));
}

pub fn timeline(viewer: Viewer) -> AnyView {
    let (bar, slider) = (NodeRef::<html::Div>::new(), NodeRef::<html::Input>::new());
    let (stops, player) = (StoredValue::new(Vec::new()), StoredValue::new_local(None::<Interval>));
    let (changed, is_playing) = (Trigger::new(), RwSignal::new(false));
    let position = move || {
        let (stops, moment) = (stops.read_value(), viewer.moment.get_untracked());
        stops.partition_point(|stop| Some(*stop) <= moment).saturating_sub(1)
    };
    let seek = move |stop: usize| {
        let moment = stops.read_value().get(stop).copied();
        viewer.set_moment(moment.or(Some(Moment::NOW)));
    };
    let pause = move || {
        player.set_value(None);
        changed.notify();
    };
    let play = move || {
        if viewer.moment.get_untracked() == Some(Moment::NOW) {
            seek(0);
        }
        let mut last_step = now();
        let tick = move || {
            let stop_ms = (PLAY_MS / stops.read_value().len() as f64).min(MAX_STOP_MS);
            let steps = ((now() - last_step) / stop_ms).floor();
            if steps > 0.0 {
                last_step += steps * stop_ms;
                seek(position() + steps as usize);
            }
        };
        player.set_value(Some(Interval::new(FRAME_MS, tick)));
        changed.notify();
    };
    effect(move || {
        viewer.overview_changed.track();
        stops.set_value(Vec::new());
        changed.notify();
    });
    effect(move || {
        changed.track();
        let (Some(bar), Some(slider), moment) = (bar.get(), slider.get(), viewer.moment.get())
        else {
            return;
        };
        bar.set_hidden(moment.is_none());
        if moment.is_none_or(|moment| moment == Moment::NOW) {
            player.set_value(None);
        }
        if moment.is_none() {
            return stops.set_value(Vec::new());
        }
        if stops.read_value().is_empty() {
            stops.set_value(viewer.timeline_stops());
        }
        slider.set_max(&(stops.read_value().len() - 1).to_string());
        slider.set_value(&position().to_string());
        _ = slider.set_attribute("aria-valuetext", &moment_label(moment));
        set_if_changed(is_playing, player.read_value().is_some());
    });
    let on_slide = move |_| {
        pause();
        if let Some(slider) = slider.get_untracked() {
            seek(slider.value().parse().unwrap_or(0));
        }
    };
    let play_button = move || match is_playing.get() {
        true => icon_button(icon::PAUSE, words::PAUSE, pause),
        false => icon_button(icon::PLAY, words::PLAY, play),
    };
    let address = move || WallAddress {
        moment: viewer.moment.get(),
        region: (viewer.anchor() != Anchor::Home).then(|| viewer.final_camera().visible_area()),
        ..WallAddress::default()
    };
    view! {
        <div class="timeline floating" role="group" aria-label=words::HISTORY hidden node_ref=bar>
            {reactive_view(play_button)}
            <input type="range" aria-label=words::MOMENT node_ref=slider on:input=on_slide />
            <span class="when">{reactive_view(move || moment_label(viewer.moment.get()))}</span>
            {share_view_button(words::SHARE_MOMENT, Box::new(address))}
            {icon_button(icon::CLOSE, common::CLOSE, move || viewer.set_moment(None))}
        </div>
    }
    .into_any()
}

fn moment_label(moment: Option<Moment>) -> String {
    match moment.filter(|moment| *moment != Moment::NOW) {
        Some(moment) => format::date_time(moment.unix_seconds()),
        None => words::NOW.get(),
    }
}
