//! One picture's heart: what the server has confirmed, and which request comes next. Only one request
//! is in flight at a time, so an older response can never replace a newer one.

use tilewall_shared::api::Likes;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LikeRequest {
    Read,
    Set(bool),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct LikeState {
    confirmed: Option<Likes>,
    /// What the visitor has asked for, until the server confirms or refuses it.
    wanted: Option<bool>,
    is_stale: bool,
    in_flight: Option<LikeRequest>,
}

impl LikeState {
    pub fn count(self) -> Option<u64> {
        self.confirmed.map(|confirmed| confirmed.likes)
    }

    pub fn is_liked(self) -> bool {
        self.confirmed.is_some_and(|confirmed| confirmed.liked)
    }

    pub fn is_pending(self) -> bool {
        self.wanted.is_some()
    }

    pub fn mark_stale(&mut self) {
        self.is_stale |= self.in_flight.is_none();
    }

    /// Asks for the opposite of what is shown. A tap while another is pending changes nothing,
    /// because the visitor still sees the heart that the first one was aimed at.
    pub fn toggle(&mut self) {
        self.wanted = self.wanted.or(Some(!self.is_liked()));
    }

    /// Returns the request to send now, if one is needed and none is in flight.
    pub fn begin_request(&mut self) -> Option<LikeRequest> {
        if self.in_flight.is_some() {
            return None;
        }
        let is_stale = std::mem::take(&mut self.is_stale);
        self.in_flight = match self.wanted {
            Some(liked) if self.confirmed.is_some() => Some(LikeRequest::Set(liked)),
            // Reading gives the browser the cookie that identifies its like.
            Some(_) => Some(LikeRequest::Read),
            None => is_stale.then_some(LikeRequest::Read),
        };
        self.in_flight
    }

    pub fn succeed(&mut self, likes: Likes) {
        self.confirmed = Some(likes);
        if self.in_flight.take() != Some(LikeRequest::Read) {
            self.wanted = None;
        }
    }

    /// Ends a failed request. Returns whether a tap was given up, which the visitor must be told.
    pub fn fail(&mut self) -> bool {
        // The server may have made the change although its response was lost.
        self.is_stale = self.in_flight.take() != Some(LikeRequest::Read);
        self.wanted.take().is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::{LikeRequest::*, *};

    const UNLIKED: Likes = Likes { likes: 2, liked: false };
    const LIKED: Likes = Likes { likes: 3, liked: true };

    #[test]
    fn early_taps_wait_for_the_read_and_become_one_like_that_shows_once_it_is_confirmed() {
        let mut state = LikeState::default();
        state.mark_stale();
        assert_eq!(state.begin_request(), Some(Read));
        state.toggle();
        state.toggle();
        assert_eq!(state.begin_request(), None);
        state.succeed(UNLIKED);
        assert_eq!(state.begin_request(), Some(Set(true)));
        assert!(state.is_pending() && !state.is_liked());
        state.succeed(LIKED);
        assert!(!state.is_pending() && state.is_liked());
        assert_eq!(state.begin_request(), None);
        state.toggle();
        assert_eq!(state.begin_request(), Some(Set(false)));
    }

    #[test]
    fn a_failed_change_is_reported_and_checked_once() {
        let mut state = LikeState { confirmed: Some(UNLIKED), ..LikeState::default() };
        state.toggle();
        state.begin_request();
        assert!(state.fail());
        assert_eq!(state.begin_request(), Some(Read));
        assert!(!state.fail());
        assert_eq!((state.begin_request(), state.count()), (None, Some(2)));
    }
}
