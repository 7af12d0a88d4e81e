//! Tracks which picture and which list are open, and moves between them.

use leptos::prelude::*;
use tilewall_shared::{
    api::Picture,
    grid::{Size, TilePos},
    history::Moment,
};

use super::{
    address::{LinkTarget, PictureList, WallAddress},
    address_bar::AddressBar,
    logic::{
        anchor::Anchor,
        camera::{Pose, legible_zoom},
        geometry::ScreenPoint,
        neighbours::Direction,
    },
    opening,
    picture_refresh::keep_picture_fresh,
    source::{not_found, with_retries},
    viewer::{Viewer, set_if_changed},
};
use crate::{api::ApiError, effect, router, site, ui::toast, words};

/// A tap on a picture smaller than this many CSS pixels zooms in instead of opening the picture.
const MIN_TAP_TARGET_PX: f64 = 16.0;

type PictureResult = Result<Picture, ApiError>;

#[derive(Clone, Copy)]
pub struct Navigation {
    pub viewer: Viewer,
    pub open: RwSignal<Option<Picture>>,
    pub list: RwSignal<Option<PictureList>>,
    /// Whether the visitor has chosen to see the list on the wall, rather than as a gallery.
    is_on_wall: RwSignal<bool>,
    pub is_full_screen: RwSignal<bool>,
    /// The URL's reference to the open picture, or to the picture that is being fetched.
    target: RwSignal<Option<LinkTarget>>,
    /// The link to the browser's history. An embed has none, since the history belongs to its host.
    address_bar: Option<AddressBar>,
    /// Whether the next update of the address must push a history entry.
    force_push: StoredValue<bool>,
    /// The tile through which the open picture was reached. Moving to a neighbour stays in this
    /// tile's row or column.
    entry_tile: StoredValue<Option<TilePos>>,
    /// A counter of navigations, used to ignore a slow response once a later navigation has begun.
    request_serial: StoredValue<u32>,
    refetch: Trigger,
}

impl Navigation {
    pub fn new(viewer: Viewer, writes_address: bool) -> Self {
        let WallAddress { target, list, moment, is_on_wall, is_full_screen, .. } =
            WallAddress::current();
        viewer.set_moment(moment);
        let this = Self {
            viewer,
            open: RwSignal::new(opening::take_over(viewer)),
            list: RwSignal::new(list),
            is_on_wall: RwSignal::new(is_on_wall),
            is_full_screen: RwSignal::new(is_full_screen),
            target: RwSignal::new(target),
            address_bar: writes_address.then(|| AddressBar::new(viewer)),
            force_push: StoredValue::new(false),
            entry_tile: StoredValue::new(None),
            request_serial: StoredValue::new(0),
            refetch: Trigger::new(),
        };
        let loaded = Memo::new(move |_| viewer.wall.read().is_some());
        Effect::new(move |followed: Option<bool>| {
            router::path();
            if loaded.get() {
                untrack(|| this.sync_from_address(followed == Some(true)));
            }
            loaded.get()
        });
        effect(move || {
            viewer.moment.track();
            let is_hidden =
                this.open.read().as_ref().is_some_and(|open| this.is_placed_later(open));
            if is_hidden {
                untrack(|| this.close());
            }
        });
        effect(move || {
            if this.list.read().is_none() {
                set_if_changed(this.is_on_wall, false);
            }
        });
        effect(move || {
            let shows_details = this.open.read().is_some() && !this.is_full_screen.get();
            set_if_changed(viewer.is_hidden, this.is_gallery() && !shows_details);
        });
        let on_taken_down = Callback::new(move |()| {
            toast(&words::TAKEN_DOWN.get());
            this.close();
        });
        keep_picture_fresh(viewer, this.open, this.refetch, on_taken_down);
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

    /// Opens the picture at a point of the screen without moving the camera, or shows it full screen
    /// if it is open already. If the picture is too small to have been aimed at, zooms in instead.
    pub fn open_at(self, point: ScreenPoint) {
        let (viewer, camera) = (self.viewer, self.viewer.current_camera());
        let Some(wall) = viewer.wall.get_untracked().filter(|_| viewer.anchor() != Anchor::Pending)
        else {
            return;
        };
        let Some(tile) = camera.tile_at(point) else { return self.close() };
        if self
            .open
            .read_untracked()
            .as_ref()
            .and_then(Picture::rect)
            .is_some_and(|it| it.contains(tile))
        {
            return self.is_full_screen.set(true);
        }
        let too_small = move |size: Size| {
            f64::from(size.width.max(size.height)) * camera.pose.zoom < MIN_TAP_TARGET_PX
        };
        let zoom_in = move || {
            viewer.fly(Pose { centre: camera.to_wall(point), zoom: 2.0 * legible_zoom(wall) })
        };
        self.request_picture(
            move || viewer.source.picture_at(tile),
            move |found| match found {
                Ok(picture) if too_small(picture.size()) => zoom_in(),
                Ok(picture) if self.is_placed_later(&picture) => self.close(),
                Ok(picture) => {
                    self.save_view();
                    // Otherwise the whole wall would be refitted when the panel opens.
                    viewer.set_anchor(Anchor::Free);
                    self.entry_tile.set_value(Some(tile));
                    self.open_picture(picture);
                }
                Err(error) if !error.is_missing() => toast(&error.message()),
                Err(_) if too_small(Size::ONE) => zoom_in(),
                Err(_) => self.close(),
            },
        );
    }

    /// Flies to a picture and opens it.
    pub fn visit(self, picture: Picture) {
        self.begin_visit();
        self.fly_to(picture);
    }

    pub fn visit_tile(self, tile: TilePos) {
        self.begin_visit();
        self.go_to_address(WallAddress::of(LinkTarget::Tile(tile)), true);
    }

    pub fn visit_random(self) {
        let viewer = self.viewer;
        self.request_picture(
            move || viewer.source.random(viewer.current_camera().bounds()),
            move |found| match found {
                Ok(picture) => self.visit(picture),
                Err(error) => toast(&error.message()),
            },
        );
    }

    /// Opens a listed picture: full screen from the gallery, and otherwise on the wall.
    pub fn open_from_list(self, picture: Picture) {
        if untrack(|| self.is_gallery()) {
            self.is_full_screen.set(true);
            self.step_to(picture);
        } else {
            self.visit(picture);
        }
    }

    /// Replaces the open picture with the one before or after it. The wall follows, unless a gallery
    /// covers it.
    pub fn step_to(self, picture: Picture) {
        *self.request_serial.write_value() += 1;
        match untrack(|| self.is_gallery() && self.is_full_screen.get()) {
            true => self.open_picture(picture),
            false => self.fly_to(picture),
        }
    }

    /// Like [`Self::step_to`], for a picture that was reached through `tile`. Returns the tile through
    /// which the previous picture was reached.
    pub fn step_through(self, picture: Picture, tile: Option<TilePos>) -> Option<TilePos> {
        self.step_to(picture);
        // The picture was looked up in advance, and may have changed since.
        self.refresh();
        std::mem::replace(&mut *self.entry_tile.write_value(), tile)
    }

    /// Finds the picture next to the open one on the wall, and the tile at which it was reached.
    pub async fn find_neighbour(
        self,
        direction: Direction,
    ) -> Result<(Picture, TilePos), ApiError> {
        let from =
            self.open.read_untracked().as_ref().and_then(Picture::rect).ok_or_else(not_found)?;
        let through = self
            .entry_tile
            .get_value()
            .filter(|tile| from.contains(*tile))
            .unwrap_or(from.origin());
        self.viewer
            .source
            .neighbour(self.viewer.current_camera().bounds(), from, through, direction)
            .await
    }

    /// Opens the picture next to the open one, and flies to it.
    pub fn open_neighbour(self, direction: Direction) {
        let request = move || async move {
            let (picture, tile) = self.find_neighbour(direction).await?;
            self.entry_tile.set_value(Some(tile));
            Ok(picture)
        };
        self.request_picture(request, move |found| match found {
            Ok(picture) => self.fly_to(picture),
            Err(error) if error.is_missing() => toast(&words::NO_NEIGHBOUR.get()),
            Err(error) => toast(&error.message()),
        });
    }

    /// Returns whether the open list is shown as a gallery, and subscribes to changes.
    pub fn is_gallery(self) -> bool {
        !self.is_on_wall.get()
            && self.list.read().as_ref().is_some_and(|list| *list != PictureList::InView)
    }

    /// Switches the open list between the gallery and the wall.
    pub fn switch_view(self) {
        self.begin_visit();
        self.is_on_wall.update(|is_on_wall| *is_on_wall = !*is_on_wall);
    }

    /// Leaves the full-screen view and the gallery, and flies to the open picture.
    pub fn show_open_on_wall(self) {
        self.is_on_wall.set(true);
        self.is_full_screen.set(false);
        if let Some(picture) = self.open.get_untracked() {
            self.visit(picture);
        }
    }

    /// Returns from the full-screen view to the gallery, or to the picture on the wall.
    pub fn leave_full_screen(self) {
        if untrack(|| self.is_gallery()) {
            self.close()
        } else {
            set_if_changed(self.is_full_screen, false)
        }
    }

    /// Replaces the open picture with a list. Back returns to the picture.
    pub fn show_list(self, list: PictureList) {
        self.begin_visit();
        self.close();
        self.is_on_wall.set(false);
        self.list.set(Some(list));
    }

    pub fn close(self) {
        if self.target.get_untracked().is_some() {
            *self.request_serial.write_value() += 1;
            self.open.set(None);
            self.target.set(None);
            self.is_full_screen.set(false);
            if matches!(self.viewer.anchor(), Anchor::Target(_) | Anchor::FullPicture(_)) {
                self.viewer.set_anchor(Anchor::Free);
            }
        }
    }

    /// Refetches the open picture.
    pub fn refresh(self) {
        self.refetch.notify();
    }

    /// Saves the current view in the history, so that Back returns to it after the coming move.
    fn begin_visit(self) {
        *self.request_serial.write_value() += 1;
        self.save_view();
        self.force_push.set_value(true);
    }

    fn fly_to(self, picture: Picture) {
        if let Some(anchor) = Anchor::of(&picture) {
            // Behind the full-screen view, nobody would see a flight.
            self.viewer.move_to_anchor(anchor, !self.is_full_screen.get_untracked());
        }
        self.open_picture(picture);
    }

    /// Returns whether the timeline shows a moment before the picture was placed.
    fn is_placed_later(self, picture: &Picture) -> bool {
        self.viewer.moment.get_untracked().is_some_and(|moment| moment < Moment::of(picture))
    }

    fn open_picture(self, picture: Picture) {
        if self.is_placed_later(&picture) {
            self.viewer.set_moment(Some(Moment::of(&picture)));
        }
        self.target.set(Some(LinkTarget::Picture(picture.id)));
        self.open.set(Some(picture));
    }

    fn save_view(self) {
        if let Some(address_bar) = self.address_bar {
            address_bar.save_view();
        }
    }

    fn record(self, address_bar: AddressBar) {
        let (target, list, moment) = (self.target.get(), self.list.get(), self.viewer.moment.get());
        let (is_on_wall, is_full_screen) = (self.is_on_wall.get(), self.is_full_screen.get());
        let open = WallAddress { target, list, is_on_wall, is_full_screen, moment, region: None };
        address_bar.record(open, std::mem::take(&mut *self.force_push.write_value()));
    }

    /// Runs `request` with retries, and passes the result to `then` unless a later navigation has
    /// begun in the meantime.
    fn request_picture<Request: Future<Output = PictureResult> + 'static>(
        self,
        request: impl Fn() -> Request + 'static,
        then: impl FnOnce(PictureResult) + 'static,
    ) {
        *self.request_serial.write_value() += 1;
        let serial = self.request_serial.get_value();
        self.viewer.spawn(async move {
            let (version, found) =
                (self.viewer.version(), self.viewer.report_if_slow(with_retries(request)).await);
            if self.request_serial.get_value() == serial {
                then(found);
                // An update that arrived during the request may have made the response stale.
                if self.viewer.version() != version {
                    self.refresh();
                }
            }
        });
    }

    fn sync_from_address(self, animated: bool) {
        // After the app's own `history.back()`, the URL is updated from the page, not the reverse.
        if let Some(address_bar) =
            self.address_bar.filter(|address_bar| address_bar.take_went_back())
        {
            self.record(address_bar);
            return address_bar.save_view();
        }
        let address = WallAddress::current();
        if *self.list.read_untracked() != address.list {
            self.list.set(address.list.clone());
        }
        set_if_changed(self.is_on_wall, address.is_on_wall);
        set_if_changed(self.is_full_screen, address.is_full_screen);
        self.viewer.set_moment(address.moment);
        self.go_to_address(address, animated);
    }

    fn go_to_address(self, WallAddress { target, region, .. }: WallAddress, animated: bool) {
        let viewer = self.viewer;
        *self.request_serial.write_value() += 1;
        self.target.set(target);
        let open_anchor = self.open.read_untracked().as_ref().and_then(|open| {
            let is_target = match target? {
                LinkTarget::Picture(id) => id == open.id,
                LinkTarget::Tile(tile) => open.rect()?.contains(tile),
            };
            Anchor::of(open).filter(|_| is_target)
        });
        // An embed has no tools for finding anything, so it starts on the whole wall.
        let home = if self.address_bar.is_some() { Anchor::Home } else { Anchor::WholeWall };
        let anchor = match (region, target) {
            (Some(region), _) => Some(Anchor::Region(region)),
            (None, Some(LinkTarget::Tile(tile))) => Some(Anchor::Target(Size::ONE.at(tile))),
            (None, Some(LinkTarget::Picture(_))) => open_anchor,
            (None, None) => Some(home),
        };
        match anchor {
            Some(anchor) => viewer.move_to_anchor(anchor, animated),
            None if animated => {}
            None => viewer.set_anchor(Anchor::Pending),
        }
        let Some(target) = target else { return self.open.set(None) };
        if open_anchor.is_some() {
            return;
        }
        let request = move || async move {
            match target {
                LinkTarget::Picture(id) => viewer.source.picture(id).await,
                LinkTarget::Tile(tile) => viewer.source.picture_at(tile).await,
            }
        };
        self.request_picture(request, move |found| {
            let found = found.map_err(|error| toast(&error_message(&error, target))).ok();
            if anchor.is_none() {
                viewer
                    .move_to_anchor(found.as_ref().and_then(Anchor::of).unwrap_or(home), animated);
            }
            if found.is_none() {
                self.is_full_screen.set(false);
            }
            self.open.set(found);
        });
    }
}

fn error_message(error: &ApiError, target: LinkTarget) -> String {
    match (error.status, target) {
        (404 | 410, LinkTarget::Tile(TilePos { x, y })) => {
            words::EmptyTile { x: x.to_string(), y: y.to_string() }.get()
        }
        (404, _) => words::NO_SUCH_PICTURE.get(),
        (410, _) => words::TAKEN_DOWN.get(),
        _ => error.message(),
    }
}
