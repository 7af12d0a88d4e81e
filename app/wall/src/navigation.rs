//! Which picture and which list are open, and the ways from one to another.

use std::pin::Pin;

use leptos::prelude::*;
use tilewall_shared::{
    api::Picture,
    grid::{Size, TilePos},
    history::Moment,
};

use super::{
    address::{Address, List, Target},
    address_bar::AddressBar,
    current::keep_current,
    model::{
        camera::{Pose, legible_zoom},
        geometry::OnScreen,
        neighbours::Direction,
    },
    opening,
    source::persistently,
    viewer::{Hold, Viewer},
};
use crate::{api::ApiError, effect, router, site, ui::toast, words};

/// A picture that is fewer CSS pixels across than this was not aimed at, so a tap on it zooms in.
const TAPPABLE: f64 = 16.0;

type Found = Result<Picture, ApiError>;
type Asking = Pin<Box<dyn Future<Output = Found>>>;

#[derive(Clone, Copy)]
pub struct Navigation {
    pub viewer: Viewer,
    pub open: RwSignal<Option<Picture>>,
    pub list: RwSignal<Option<List>>,
    /// What the address calls the open picture, or the one that is being fetched.
    target: RwSignal<Option<Target>>,
    /// An embed leaves the history to the page around it.
    address_bar: Option<AddressBar>,
    /// Whether the latest change of target was a flight elsewhere.
    journey: StoredValue<bool>,
    /// The tile by which the open picture was reached, so that steps keep to one row or column.
    foothold: StoredValue<Option<TilePos>>,
    /// Counts what was asked for, so that a slow answer cannot undo a later wish.
    wishes: StoredValue<u32>,
    /// Notified when the open picture may no longer be as the server has it.
    doubt: Trigger,
}

impl Navigation {
    pub fn new(viewer: Viewer, writes_address: bool) -> Self {
        let Address { target, list, moment, .. } = Address::current();
        viewer.set_moment(moment);
        let this = Self {
            viewer,
            open: RwSignal::new(opening::take_over(viewer)),
            list: RwSignal::new(list),
            target: RwSignal::new(target),
            address_bar: writes_address.then(|| AddressBar::new(viewer)),
            journey: StoredValue::new(false),
            foothold: StoredValue::new(None),
            wishes: StoredValue::new(0),
            doubt: Trigger::new(),
        };
        let loaded = Memo::new(move |_| viewer.wall.read().is_some());
        Effect::new(move |followed: Option<bool>| {
            router::path();
            if loaded.get() {
                untrack(|| this.follow_address(followed == Some(true)));
            }
            loaded.get()
        });
        effect(move || {
            viewer.moment.track();
            let is_hidden = this.open.read().as_ref().is_some_and(|open| this.is_yet_to_come(open));
            if is_hidden {
                untrack(|| this.close());
            }
        });
        let taken_down = Callback::new(move |()| {
            toast(words::TAKEN_DOWN.get());
            this.close();
        });
        keep_current(viewer, this.open, this.doubt, taken_down);
        if let Some(address_bar) = this.address_bar {
            effect(move || this.record(address_bar));
            effect(move || {
                site::set_page_title(
                    this.open.read().as_ref().and_then(|open| open.caption.as_deref()),
                );
            });
        }
        this
    }

    /// Opens what is at a point of the screen, and leaves the camera where it is. From afar it zooms in.
    pub fn open_at(self, point: OnScreen) {
        let (viewer, camera) = (self.viewer, self.viewer.here());
        let Some(wall) = viewer.wall.get_untracked().filter(|_| viewer.hold() != Hold::Waiting)
        else {
            return;
        };
        let Some(tile) = camera.tile_at(point) else { return self.close() };
        let too_small =
            move |size: Size| f64::from(size.width.max(size.height)) * camera.pose.zoom < TAPPABLE;
        let approach = move || {
            viewer.fly(Pose { centre: camera.to_wall(point), zoom: 2.0 * legible_zoom(wall) })
        };
        self.wish(
            move || viewer.source.picture_at(tile),
            move |found| match found {
                Ok(picture) if too_small(picture.size()) => approach(),
                Ok(picture) if self.is_yet_to_come(&picture) => self.close(),
                Ok(picture) if self.open.read_untracked().as_ref() == Some(&picture) => {}
                Ok(picture) => {
                    self.note_view();
                    // Or the whole wall would be framed anew around the panel.
                    viewer.set_hold(Hold::Free);
                    self.foothold.set_value(Some(tile));
                    self.present(picture);
                }
                Err(error) if !error.is_missing() => toast(&error.message()),
                Err(_) if too_small(Size::ONE) => approach(),
                Err(_) => self.close(),
            },
        );
    }

    /// Flies to a picture and opens it.
    pub fn visit(self, picture: Picture) {
        self.set_out();
        self.fly_to(picture);
    }

    pub fn visit_tile(self, tile: TilePos) {
        self.set_out();
        self.follow(Address::of(Target::Tile(tile)), true);
    }

    pub fn visit_random(self) {
        let viewer = self.viewer;
        self.wish(
            move || viewer.source.random(viewer.here().wall()),
            move |found| match found {
                Ok(picture) => self.visit(picture),
                Err(error) => toast(&error.message()),
            },
        );
    }

    /// Moves on from the open picture to the one beside it.
    pub fn step(self, direction: Direction) {
        let Some(from) = self.open.read_untracked().as_ref().and_then(Picture::rect) else {
            return;
        };
        let through =
            self.foothold.get_value().filter(|tile| from.contains(*tile)).unwrap_or(from.origin());
        let (source, wall) = (self.viewer.source, self.viewer.here().wall());
        let request = move || async move {
            let (picture, tile) = source.neighbour(wall, from, through, direction).await?;
            self.foothold.set_value(Some(tile));
            Ok(picture)
        };
        self.wish(request, move |found| match found {
            Ok(picture) => self.fly_to(picture),
            Err(error) if error.is_missing() => toast(words::NO_NEIGHBOUR.get()),
            Err(error) => toast(&error.message()),
        });
    }

    /// Shows a list in place of the open picture, to which Back returns.
    pub fn show_list(self, list: List) {
        self.set_out();
        self.close();
        self.list.set(Some(list));
    }

    pub fn close(self) {
        if self.target.get_untracked().is_some() {
            *self.wishes.write_value() += 1;
            self.open.set(None);
            self.target.set(None);
            if matches!(self.viewer.hold(), Hold::Target(_)) {
                self.viewer.set_hold(Hold::Free);
            }
        }
    }

    /// Asks the server again for the open picture.
    pub fn refresh(self) {
        self.doubt.notify();
    }

    fn set_out(self) {
        *self.wishes.write_value() += 1;
        self.note_view();
        self.journey.set_value(true);
    }

    fn fly_to(self, picture: Picture) {
        picture.rect().into_iter().for_each(|place| self.viewer.frame(Hold::Target(place), true));
        self.present(picture);
    }

    /// Whether the history is at a moment before it was placed.
    fn is_yet_to_come(self, picture: &Picture) -> bool {
        self.viewer.moment.get_untracked().is_some_and(|moment| moment < Moment::of(picture))
    }

    fn present(self, picture: Picture) {
        if self.is_yet_to_come(&picture) {
            self.viewer.set_moment(Some(Moment::of(&picture)));
        }
        self.target.set(Some(Target::Picture(picture.id)));
        self.open.set(Some(picture));
    }

    fn note_view(self) {
        self.address_bar.into_iter().for_each(AddressBar::note_view);
    }

    fn record(self, address_bar: AddressBar) {
        let (target, list, moment) = (self.target.get(), self.list.get(), self.viewer.moment.get());
        let open = Address { target, list, moment, region: None };
        address_bar.record(open, std::mem::take(&mut *self.journey.write_value()));
    }

    fn wish<Request: Future<Output = Found> + 'static>(
        self,
        request: impl Fn() -> Request + 'static,
        then: impl FnOnce(Found) + 'static,
    ) {
        self.wish_boxed(Box::new(move || Box::pin(request())), Box::new(then));
    }

    /// One copy for all callers keeps the download small.
    fn wish_boxed(self, request: Box<dyn Fn() -> Asking>, then: Box<dyn FnOnce(Found)>) {
        *self.wishes.write_value() += 1;
        let wish = self.wishes.get_value();
        self.viewer.spawn(async move {
            let (version, found) = (self.viewer.version(), persistently(request).await);
            if self.wishes.get_value() == wish {
                then(found);
                // The news of a change may have overtaken the answer.
                if self.viewer.version() != version {
                    self.refresh();
                }
            }
        });
    }

    fn follow_address(self, animated: bool) {
        // Where we went back ourselves, it is the address that has to follow the page.
        if let Some(address_bar) = self.address_bar.filter(|address_bar| address_bar.has_returned())
        {
            self.record(address_bar);
            return address_bar.note_view();
        }
        let address = Address::current();
        if *self.list.read_untracked() != address.list {
            self.list.set(address.list.clone());
        }
        self.viewer.set_moment(address.moment);
        self.follow(address, animated);
    }

    fn follow(self, Address { target, region, .. }: Address, animated: bool) {
        let viewer = self.viewer;
        *self.wishes.write_value() += 1;
        self.target.set(target);
        let at_hand =
            self.open.read_untracked().as_ref().and_then(|open| match (target?, open.rect()?) {
                (Target::Picture(id), place) => (id == open.id).then_some(place),
                (Target::Tile(tile), place) => place.contains(tile).then_some(place),
            });
        let hold = match (region, target) {
            (Some(region), _) => Some(Hold::Region(region)),
            (None, Some(Target::Tile(tile))) => Some(Hold::Target(Size::ONE.at(tile))),
            (None, Some(Target::Picture(_))) => at_hand.map(Hold::Target),
            (None, None) => Some(Hold::Home),
        };
        match hold {
            Some(hold) => viewer.frame(hold, animated),
            None if animated => {}
            None => viewer.set_hold(Hold::Waiting),
        }
        let Some(target) = target else { return self.open.set(None) };
        if at_hand.is_some() {
            return;
        }
        let request = move || async move {
            match target {
                Target::Picture(id) => viewer.source.picture(id).await,
                Target::Tile(tile) => viewer.source.picture_at(tile).await,
            }
        };
        self.wish(request, move |found| {
            let found = found.map_err(|error| toast(&explain(&error, target))).ok();
            if hold.is_none() {
                let place = found.as_ref().and_then(Picture::rect);
                viewer.frame(place.map_or(Hold::Home, Hold::Target), animated);
            }
            self.open.set(found);
        });
    }
}

fn explain(error: &ApiError, target: Target) -> String {
    match (error.status, target) {
        (404 | 410, Target::Tile(TilePos { x, y })) => words::EMPTY_TILE.with(&[&x, &y]),
        (404, _) => words::NO_SUCH_PICTURE.get().into(),
        (410, _) => words::TAKEN_DOWN.get().into(),
        _ => error.message(),
    }
}
