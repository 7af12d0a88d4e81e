//! The dashboard: the queue's length and age, how full the wall is, and charts by day and by hour.

mod chart;
mod daily;

use leptos::prelude::*;
use tilewall_app_common::{site::site, text::format};
use tilewall_shared::api::moderation::Overview;

use self::{
    chart::{Bar, BarChart, Unit},
    daily::DailyCharts,
};
use crate::{
    components::{LoadStatus, Section, Stat},
    server::overview,
    words,
};

#[component]
pub fn DashboardPage() -> impl IntoView {
    let remote = overview::remote();
    let loaded = Signal::derive(move || remote.value.read().is_some());
    let figures = |Overview { pending, waited, reported, lookalikes, tiles, .. }| {
        let capacity = site().capacity;
        let fill = words::Percent { percent: tiles as f64 * 100.0 / capacity as f64 }.get();
        let tiles = words::TilesOf { tiles, capacity }.get();
        view! {
            <div class="stats">
                <Stat label=words::WAITING value=format::count(pending) />
                <Stat label=words::LONGEST_WAIT value=words::duration(waited) />
                <Stat label=words::REPORTS value=format::count(reported + lookalikes) />
                <Stat label=words::FILL value=fill detail=tiles />
            </div>
        }
    };
    view! {
        <LoadStatus loaded error=remote.error />
        {move || remote.value.get().map(figures)}
        <Show when=move || loaded.get()><DailyCharts /><HourlyChart /></Show>
    }
    .into_any()
}

#[component]
fn HourlyChart() -> impl IntoView {
    // The numbers approved and refused in each hour, oldest first.
    let hours = Memo::new(|_| {
        let (approved, refused) = overview::select(|it| (it.approved.clone(), it.refused.clone()));
        Vec::from_iter(approved.into_iter().zip(refused))
    });
    let bars = Memo::new(move |_| {
        let hours = hours.get();
        let ages = (0..hours.len()).rev();
        let bar = |((approved, refused), hours): ((u64, u64), usize)| Bar {
            values: vec![approved, refused],
            description: words::DecisionsInHour { hours, approved, refused }.get(),
        };
        Vec::from_iter(hours.into_iter().zip(ages).map(bar))
    });
    let totals = move || {
        let hours = hours.get();
        let approved: u64 = hours.iter().map(|hour| hour.0).sum();
        let refused: u64 = hours.iter().map(|hour| hour.1).sum();
        let busiest = hours.iter().map(|hour| hour.0 + hour.1).max().unwrap_or_default();
        view! {
            <span class="badge success">{words::ApprovedCount { count: approved }.get()}</span>
            <span class="badge error">{words::RefusedCount { count: refused }.get()}</span>
            <span class="muted small">{words::BusiestHour { count: busiest }.get()}</span>
        }
    };
    let ends = Signal::derive(|| [words::TWO_DAYS_AGO.get(), words::NOW.get()]);
    view! {
        <Section title=words::DECISIONS_BY_HOUR>
            <div class="row">{totals}</div>
            <BarChart label=words::DECISIONS_BY_HOUR series={&["approved", "refused"]} unit=Unit::Count bars ends />
        </Section>
    }
    .into_any()
}
