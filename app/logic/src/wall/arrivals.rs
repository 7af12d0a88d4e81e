//! Decides when the strip of newest pictures is refetched. On a quiet wall it follows each change
//! closely. While pictures keep arriving it slows down, but a possible takedown never waits long.

use tilewall_shared::api::{Change, Wall};

const MIN_PAUSE_MS: f64 = 1500.0;
const MAX_PAUSE_MS: f64 = 12_000.0;
/// All visitors hear of a change at once, so their requests are spread over this long.
const SPREAD_MS: f64 = 1500.0;

/// Returns whether an update may include a takedown. Changes do not name what they remove, but without
/// one the wall's total rises by exactly the number of announced pictures.
pub fn may_include_takedown(before: Wall, after: Wall, changes: &[Change]) -> bool {
    let announced = changes.iter().filter(|change| change.picture.is_some()).count();
    before.pictures + announced as u64 != after.pictures
}

/// All times are in milliseconds.
pub struct RefetchSchedule {
    /// This visitor's share of `SPREAD_MS`.
    offset: f64,
    pause: f64,
    fetched_at: f64,
    stale_since: Option<f64>,
    is_urgent: bool,
    is_fetching: bool,
}

impl RefetchSchedule {
    /// Creates a schedule whose first fetch is due. `random` is between 0 and 1.
    pub fn new(random: f64) -> Self {
        Self {
            offset: random * SPREAD_MS,
            pause: MIN_PAUSE_MS,
            fetched_at: f64::NEG_INFINITY,
            stale_since: Some(f64::NEG_INFINITY),
            is_urgent: false,
            is_fetching: false,
        }
    }

    /// Returns whether a picture in the strip may have been taken down.
    pub fn is_urgent(&self) -> bool {
        self.is_urgent
    }

    pub fn note_update(&mut self, now: f64, may_include_takedown: bool, touches_strip: bool) {
        self.stale_since.get_or_insert(now);
        // A response that is under way may bring any picture into the strip.
        self.is_urgent |= may_include_takedown && (touches_strip || self.is_fetching);
    }

    pub fn due_at(&self) -> Option<f64> {
        let pause = if self.is_urgent { MIN_PAUSE_MS } else { self.pause };
        let stale_since = self.stale_since.filter(|_| !self.is_fetching)?;
        Some(stale_since.max(self.fetched_at + pause) + self.offset)
    }

    pub fn begin_fetch(&mut self, now: f64) {
        let is_busy = self.stale_since.take().is_some_and(|at| at < self.fetched_at + self.pause);
        self.pause = if is_busy { MAX_PAUSE_MS.min(2.0 * self.pause) } else { MIN_PAUSE_MS };
        (self.fetched_at, self.is_urgent, self.is_fetching) = (now, false, true);
    }

    pub fn end_fetch(&mut self, has_failed: bool) {
        self.is_fetching = false;
        if has_failed {
            self.stale_since = Some(self.fetched_at);
        }
    }
}

#[cfg(test)]
mod tests {
    use tilewall_shared::{api::PictureId, grid::Size};

    use super::*;

    /// Plays a wall that gains a picture twice a second until `end`, and returns the fetches' times.
    fn flood(schedule: &mut RefetchSchedule, end: u32) -> Vec<f64> {
        let mut fetches = Vec::new();
        for now in (0..end).step_by(500).map(f64::from) {
            schedule.note_update(now, false, true);
            if schedule.due_at().is_some_and(|due| due <= now) {
                schedule.begin_fetch(now);
                schedule.end_fetch(false);
                fetches.push(now);
            }
        }
        fetches
    }

    #[test]
    fn a_flood_slows_the_fetches_down_until_the_wall_is_quiet_again() {
        let mut schedule = RefetchSchedule::new(0.0);
        let seconds = [0.0, 1.5, 4.5, 10.5, 22.5, 34.5, 46.5, 58.5];
        assert_eq!(flood(&mut schedule, 59_000), seconds.map(|it| it * 1000.0));
        assert_eq!(schedule.due_at(), None);
        schedule.note_update(90_000.0, false, false);
        assert_eq!(schedule.due_at(), Some(90_000.0));
        schedule.begin_fetch(90_000.0);
        schedule.end_fetch(true);
        assert_eq!(schedule.due_at(), Some(91_500.0));
    }

    #[test]
    fn a_takedown_does_not_wait_for_the_pause_even_if_an_arrival_hides_it_from_the_total() {
        let wall = |pictures| Wall { pictures, ..Wall::default() };
        let arrival =
            [Change { version: 1, area: Size::ONE.at_origin(), picture: Some(PictureId(1)) }];
        assert!(!may_include_takedown(wall(5), wall(6), &arrival));
        assert!(may_include_takedown(wall(5), wall(5), &arrival));

        let mut schedule = RefetchSchedule::new(0.0);
        flood(&mut schedule, 59_000);
        schedule.note_update(59_000.0, true, false);
        assert_eq!(schedule.due_at(), Some(70_500.0));
        schedule.note_update(59_000.0, true, true);
        assert_eq!(schedule.due_at(), Some(60_000.0));

        schedule.begin_fetch(60_000.0);
        schedule.note_update(60_100.0, true, false);
        schedule.end_fetch(false);
        assert_eq!(schedule.due_at(), Some(61_500.0));
    }
}
