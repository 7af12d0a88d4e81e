//! The projector's position in the list of pictures by placement. The server keeps the backlog, so
//! an outage loses nothing, and a burst costs no memory.

use std::collections::BTreeSet;

use tilewall_shared::api::Picture;

use crate::wall::lists::ListPage;

/// How many waiting pictures one request asks for: enough to choose the pace.
pub const LOOKAHEAD: usize = 30;
/// The list is ordered by second and then by id, so a picture can join it just before one that has
/// been shown. Each request therefore starts this much earlier.
const OVERLAP_SECONDS: i64 = 5;
/// The most shown pictures that are remembered, so that the overlap does not repeat them.
const MAX_REMEMBERED: usize = 100;
/// A longer backlog is taken for an import. Showing it would keep new uploads waiting for hours.
const MAX_BACKLOG: u64 = 2000;
/// An import counts as unfinished for this long after a part of it was skipped.
const IMPORT_GAP_SECONDS: i64 = 60;

/// A picture's position in the list: the time of its placement, and its id.
type Position = (i64, i64);

fn position(picture: &Picture) -> Position {
    (picture.placed_at.unwrap_or(0), picture.id.0)
}

#[derive(Debug, PartialEq)]
pub enum Backlog {
    /// The first pictures that wait, in order. There may be none.
    Waiting(Vec<Picture>),
    /// Too many pictures wait. They should be passed over with [`Arrivals::skip_import`].
    Import,
}

pub struct Arrivals {
    /// Every picture up to this position has had its turn.
    settled: Position,
    /// The later pictures that have had their turn.
    shown: BTreeSet<Position>,
    /// About how many of the wall's pictures have had their turn.
    passed: u64,
    /// The time up to which an import was last skipped.
    skipped_until: Option<i64>,
}

impl Arrivals {
    /// Starts after `newest`, the first page of the newest pictures on a wall that has `total`.
    pub fn starting_after(newest: &ListPage, total: u64) -> Self {
        let oldest = newest.pictures.last().filter(|_| newest.next.is_some());
        let settled = oldest.map(position).unwrap_or_default();
        let mut arrivals = Self { settled, shown: BTreeSet::new(), passed: 0, skipped_until: None };
        newest.pictures.iter().for_each(|picture| arrivals.mark_shown(picture));
        Self { passed: total, ..arrivals }
    }

    /// Like [`Self::starting_after`], but also passes over the rest of an import that is running.
    pub fn skip_import(&mut self, newest: &ListPage, total: u64) {
        let skipped_until = newest.pictures.first().and_then(|picture| picture.placed_at);
        *self = Self { skipped_until, ..Self::starting_after(newest, total) };
    }

    /// Returns the `after` and `limit` with which to list the pictures from the oldest.
    pub fn request(&self) -> (String, usize) {
        (format!("{}.{}", self.settled.0, self.settled.1), self.shown.len() + LOOKAHEAD)
    }

    /// Reads the response to [`Self::request`], on a wall that has `total` pictures.
    pub fn backlog(&mut self, page: ListPage, total: u64) -> Backlog {
        let mut waiting = page.pictures;
        waiting.retain(|picture| !self.shown.contains(&position(picture)));
        if page.next.is_none() {
            self.passed = total.saturating_sub(waiting.len() as u64);
            return Backlog::Waiting(waiting);
        }
        let follows_import = (self.skipped_until.zip(waiting.first()))
            .is_some_and(|(until, first)| position(first).0 <= until + IMPORT_GAP_SECONDS);
        if follows_import || total > self.passed + MAX_BACKLOG {
            Backlog::Import
        } else {
            Backlog::Waiting(waiting)
        }
    }

    pub fn mark_shown(&mut self, picture: &Picture) {
        let position = position(picture);
        self.passed += 1;
        self.shown.insert(position);
        let forgotten = self.shown.iter().nth_back(MAX_REMEMBERED).copied().unwrap_or_default();
        self.settled = self.settled.max(forgotten).max((position.0 - OVERLAP_SECONDS, 0));
        self.shown.retain(|shown| *shown > self.settled);
    }
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;

    use super::*;
    use crate::wall::overlays::tests::photo;

    /// A wall that answers requests as the server does, and a projector that was opened on it.
    struct Venue {
        wall: BTreeSet<Position>,
        arrivals: Arrivals,
    }

    fn page<'a>(mut list: impl Iterator<Item = &'a Position>, limit: usize) -> ListPage {
        let picture =
            |&(at, id): &Position| Picture { placed_at: Some(at), ..photo(id as u32, false) };
        let pictures = list.by_ref().take(limit).map(picture).collect();
        ListPage { pictures, next: list.next().map(|_| String::new()), total: None }
    }

    impl Venue {
        fn with(old: i64) -> Self {
            let wall = BTreeSet::from_iter((1..=old).map(|id| (100, id)));
            let arrivals =
                Arrivals::starting_after(&page(wall.iter().rev(), LOOKAHEAD), old as u64);
            Self { wall, arrivals }
        }

        fn place(&mut self, second: i64, ids: RangeInclusive<i64>) {
            self.wall.extend(ids.map(|id| (second, id)));
        }

        fn show_next(&mut self) -> Option<i64> {
            let ((after, limit), total) = (self.arrivals.request(), self.wall.len() as u64);
            assert!(limit <= MAX_REMEMBERED + LOOKAHEAD);
            let (at, id) = after.split_once('.').unwrap();
            let later = self.wall.range((at.parse().unwrap(), id.parse::<i64>().unwrap() + 1)..);
            let Backlog::Waiting(waiting) = self.arrivals.backlog(page(later, limit), total) else {
                self.arrivals.skip_import(&page(self.wall.iter().rev(), LOOKAHEAD), total);
                return self.show_next();
            };
            waiting.first().inspect(|first| self.arrivals.mark_shown(first)).map(|first| first.id.0)
        }

        fn show_all(&mut self) -> Vec<i64> {
            std::iter::from_fn(|| self.show_next()).collect()
        }
    }

    #[test]
    fn every_picture_of_a_long_outage_is_shown_once_and_in_order() {
        for old in [0, 3, 5000] {
            let mut venue = Venue::with(old);
            assert_eq!(venue.show_next(), None);
            venue.place(101, old + 1..=old + 700);
            (701..=2000).for_each(|n| venue.place(n, old + n..=old + n));
            assert_eq!(venue.show_all(), Vec::from_iter(old + 1..=old + 2000));
        }
    }

    #[test]
    fn a_picture_that_is_listed_before_one_already_shown_still_gets_its_turn() {
        let mut venue = Venue::with(3);
        venue.place(200, 9..=9);
        assert_eq!(venue.show_all(), [9]);
        venue.place(200, 8..=8);
        venue.place(199, 7..=7);
        assert_eq!(venue.show_all(), [7, 8]);
    }

    #[test]
    fn an_import_is_skipped_to_its_end_and_later_uploads_are_shown() {
        let mut venue = Venue::with(0);
        venue.place(200, 1..=100_000);
        assert_eq!(venue.show_next(), None);
        venue.place(230, 100_001..=100_500);
        assert_eq!(venue.show_next(), None);
        venue.place(240, 100_501..=100_502);
        assert_eq!(venue.show_all(), [100_501, 100_502]);
        venue.place(400, 100_503..=100_702);
        assert_eq!(venue.show_all().len(), 200);
    }

    #[test]
    fn a_long_queue_that_moves_is_not_taken_for_an_import() {
        let mut venue = Venue::with(0);
        venue.place(100, 1..=100);
        for id in 101..=3000 {
            venue.place(id, id..=id);
            assert_eq!(venue.show_next(), Some(id - 100));
        }
    }
}
