//! Decides when the projector moves from one scene to the next. Times are in milliseconds.

/// How long a picture takes to fade in. `style/12-display.css` has the animation.
const FADE_MS: f64 = 400.0;
/// How long a picture is shown if no other waits.
const UNHURRIED_MS: f64 = 8000.0;
/// The shortest and the longest time that a picture is shown while others wait.
const HURRIED_MS: (f64, f64) = (1200.0, 5000.0);
/// Within those limits, this time is divided between the pictures that wait.
const BACKLOG_MS: f64 = 30_000.0;
/// With more pictures waiting, one fades into the next instead of flying to the wall.
const MAX_WAITING_FOR_FLIGHT: usize = 5;
/// The flight to the wall, and a moment in which to see the picture there.
const LANDING_MS: f64 = 1700.0;
/// How long the camera takes to drift to a stop of the tour.
pub const DRIFT_MS: f64 = 12_000.0;
const REST_MS: f64 = 5000.0;

const TOUR: [Stop; 5] =
    [Stop::WholeWall, Stop::Landmark, Stop::Random, Stop::Landmark, Stop::Random];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    WholeWall,
    Landmark,
    Random,
}

/// What the projector must do now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    /// Fill the screen with the next picture.
    Show,
    /// The picture has faded in, so the camera can move to its place unseen.
    Aim,
    /// Fly the picture to its place.
    Land,
    /// The picture has landed, and the wall is to be shown alone.
    Clear,
    DriftTo(Stop),
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    FadingIn,
    Showing,
    Landing,
    /// The wall is shown for this long, unless a picture arrives.
    Touring(f64),
}

pub struct Schedule {
    phase: Phase,
    since: f64,
    next_stop: usize,
}

impl Schedule {
    /// Starts on the whole wall, which is the tour's first stop.
    pub fn new(now: f64) -> Self {
        Self { phase: Phase::Touring(2.0 * REST_MS), since: now, next_stop: 1 }
    }

    /// Returns the cue that is due, given how many pictures wait and whether the first has loaded.
    pub fn advance(&mut self, now: f64, waiting: usize, is_loaded: bool) -> Option<Cue> {
        let elapsed = now - self.since;
        let (cue, phase) = match self.phase {
            Phase::FadingIn if elapsed >= FADE_MS => (Cue::Aim, Phase::Showing),
            Phase::Showing if FADE_MS + elapsed >= showing_time(waiting) => {
                match waiting > MAX_WAITING_FOR_FLIGHT {
                    true if is_loaded => (Cue::Show, Phase::FadingIn),
                    true if elapsed < UNHURRIED_MS => return None,
                    _ => (Cue::Land, Phase::Landing),
                }
            }
            Phase::Landing if elapsed >= LANDING_MS => {
                self.next_stop = 0;
                (Cue::Clear, Phase::Touring(REST_MS))
            }
            Phase::Touring(_) if is_loaded => (Cue::Show, Phase::FadingIn),
            Phase::Touring(duration) if elapsed >= duration => {
                let stop = TOUR[self.next_stop];
                self.next_stop = (self.next_stop + 1) % TOUR.len();
                (Cue::DriftTo(stop), Phase::Touring(DRIFT_MS + REST_MS))
            }
            _ => return None,
        };
        (self.phase, self.since) = (phase, now);
        Some(cue)
    }

    /// Ends the current scene, because its picture was taken down.
    pub fn interrupt(&mut self) {
        (self.phase, self.next_stop) = (Phase::Touring(0.0), 0);
    }
}

fn showing_time(waiting: usize) -> f64 {
    match waiting {
        0 => UNHURRIED_MS,
        _ => (BACKLOG_MS / waiting as f64).clamp(HURRIED_MS.0, HURRIED_MS.1),
    }
}

#[cfg(test)]
mod tests {
    use super::{Cue::*, *};

    /// Returns the cues and their times, for a backlog of which only `loadable` pictures load.
    fn play(mut waiting: usize, mut loadable: usize, seconds: u32) -> Vec<(u32, Cue)> {
        let mut schedule = Schedule::new(0.0);
        let tick = |now: u32| {
            let cue = schedule.advance(now.into(), waiting, loadable > 0)?;
            if cue == Show {
                (waiting, loadable) = (waiting - 1, loadable - 1);
            }
            Some((now, cue))
        };
        (0..seconds * 1000).step_by(50).filter_map(tick).collect()
    }

    #[test]
    fn a_picture_is_shown_at_once_then_lands_and_the_tour_goes_on() {
        let shown = [(0, Show), (400, Aim), (8000, Land), (9700, Clear)];
        let tour = [(14_700, DriftTo(Stop::WholeWall)), (31_700, DriftTo(Stop::Landmark))];
        assert_eq!(play(1, 1, 40), [&shown[..], &tour].concat());
    }

    #[test]
    fn a_burst_of_200_takes_about_five_minutes_and_slows_down_as_it_ends() {
        let cues = play(200, 200, 400);
        let starts = Vec::from_iter(cues.iter().filter(|(_, cue)| *cue == Show).map(|it| it.0));
        let gaps = Vec::from_iter(starts.windows(2).map(|pair| pair[1] - pair[0]));
        assert_eq!((starts.len(), gaps[0]), (200, 1200));
        assert!(gaps.is_sorted() && starts[199] < 310_000);
        assert_eq!(cues.iter().filter(|(_, cue)| *cue == Land).count(), 6);
    }

    #[test]
    fn a_picture_lands_if_the_next_of_a_backlog_does_not_load() {
        assert_eq!(play(50, 1, 11), [(0, Show), (400, Aim), (8400, Land), (10_100, Clear)]);
    }

    #[test]
    fn a_takedown_makes_way_for_the_next_picture_or_the_tour() {
        for (waiting, cue) in [(1, Show), (0, DriftTo(Stop::WholeWall))] {
            let mut schedule = Schedule::new(0.0);
            schedule.advance(0.0, 1, true);
            schedule.interrupt();
            assert_eq!(schedule.advance(1.0, waiting, waiting > 0), Some(cue));
        }
    }
}
