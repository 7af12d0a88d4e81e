//! Runs the projector: each new picture fills the screen and then flies to its place, and between
//! pictures the camera drifts over the wall. `logic::projector` decides what is next, and when.

mod queue;

use gloo::{timers::callback::Interval, utils::document};
use leptos::{html, prelude::*};
use tilewall_shared::api::Picture;
use web_sys::HtmlElement;

use self::queue::Queue;
use crate::{
    api,
    logic::{
        anchor::Anchor,
        projector::{
            framing::Landing,
            schedule::{Cue, DRIFT_MS, Schedule, Stop},
        },
    },
    picture_refresh::keep_picture_fresh,
    viewer::{Viewer, now},
    views::Image,
};

const TICK_MS: u32 = 50;
/// A report that hangs must not keep one of the browser's few connections.
const REPORT_TIMEOUT_MS: u32 = 3000;

#[derive(Clone, Copy, PartialEq)]
pub enum Scene {
    Wall,
    /// A new picture fills the screen.
    Picture,
    /// The new picture flies to its place.
    Landing,
}

struct ProjectorState {
    schedule: Schedule,
    /// The images on the stage. There are two only while one fades into the other.
    images: Vec<Image>,
    /// Increases with each cue, so that a slow request cannot continue a tour that has moved on.
    serial: u64,
    landmark_visits: usize,
}

#[derive(Clone, Copy)]
pub struct Projector {
    viewer: Viewer,
    queue: Queue,
    pub scene: RwSignal<Scene>,
    /// The picture that fills the screen, has just landed, or is the tour's current stop.
    pub subject: RwSignal<Option<Picture>>,
    /// The element that holds the image of a new picture.
    pub stage: NodeRef<html::Div>,
    refetch: Trigger,
    state: StoredValue<ProjectorState, LocalStorage>,
}

impl Projector {
    pub fn start(viewer: Viewer) -> Self {
        let schedule = Schedule::new(now());
        let state = ProjectorState { schedule, images: Vec::new(), serial: 0, landmark_visits: 0 };
        let this = Self {
            viewer,
            queue: Queue::new(viewer),
            scene: RwSignal::new(Scene::Wall),
            subject: RwSignal::new(None),
            stage: NodeRef::new(),
            refetch: Trigger::new(),
            state: StoredValue::new_local(state),
        };
        let on_taken_down = Callback::new(move |()| {
            this.subject.set(None);
            this.clear_stage();
            this.state.write_value().schedule.interrupt();
        });
        keep_picture_fresh(viewer, this.subject, this.refetch, on_taken_down);
        StoredValue::new_local(Interval::new(TICK_MS, move || {
            this.advance(this.queue.is_ready());
            this.queue.refresh_if_stale(move || this.advance(true));
        }));
        this
    }

    fn advance(self, is_next_ready: bool) {
        // Pictures keep their turn while nobody can see the page.
        if document().hidden() {
            return;
        }
        let waiting = self.queue.waiting();
        let cue = self.state.write_value().schedule.advance(now(), waiting, is_next_ready);
        let Some(cue) = cue else { return };
        self.state.write_value().serial += 1;
        match cue {
            Cue::Show => _ = self.show_next(),
            Cue::Aim => self.aim(),
            Cue::Land => _ = self.land(),
            Cue::Clear => self.clear_stage(),
            Cue::DriftTo(stop) => self.viewer.spawn(self.drift_to(stop)),
        }
    }

    fn show_next(self) -> Option<()> {
        let (stage, (picture, image)) = (self.stage.get_untracked()?, self.queue.take()?);
        let ((width, height), style) = (picture.image_size(), HtmlElement::style(image.element()));
        _ = style.set_property("--width", &width.to_string());
        _ = style.set_property("--height", &height.to_string());
        _ = stage.append_child(image.element());
        image.keep_pixel_art_crisp(&picture, || image.element().offset_width());
        self.state.write_value().images.push(image);
        self.viewer.stop();
        self.scene.set(Scene::Picture);
        // The panel lists this picture first, so that the host can remove it.
        let report = api::put(&format!("/api/projector/{}", picture.id));
        self.viewer.spawn(async move { _ = report.timeout(REPORT_TIMEOUT_MS).send().await });
        self.set_subject(picture);
        Some(())
    }

    /// Removes the previous image, and moves the hidden camera to where the new one will land.
    fn aim(self) {
        self.remove_images(1);
        if let Some(place) = self.subject.read_untracked().as_ref().and_then(Picture::rect) {
            self.viewer.move_to_anchor(Anchor::CloseUp(place), false);
        }
    }

    fn land(self) -> Option<()> {
        // The wall may have grown since the camera was aimed.
        self.aim();
        self.scene.set(Scene::Landing);
        let (picture, camera) = (self.subject.get_untracked()?, self.viewer.current_camera());
        let element = self.state.read_value().images.last()?.element().clone();
        let shown = element.get_bounding_client_rect();
        let canvas = self.viewer.canvas.get_untracked()?.get_bounding_client_rect();
        let Landing { offset, scale, inset: [top, right, bottom, left] } = Landing::new(
            &picture,
            [shown.x() - canvas.x(), shown.y() - canvas.y(), shown.width(), shown.height()],
            camera.device_rect(picture.rect()?).map(|side| side / camera.pixel_ratio),
        );
        let (style, (x, y)) = (HtmlElement::style(&element), (offset.x, offset.y));
        _ = style.set_property("transform", &format!("translate({x}px, {y}px) scale({scale})"));
        style.set_property("clip-path", &format!("inset({top}% {right}% {bottom}% {left}%)")).ok()
    }

    fn clear_stage(self) {
        self.remove_images(0);
        self.scene.set(Scene::Wall);
    }

    /// Removes all but the newest `kept` images from the stage.
    fn remove_images(self, kept: usize) {
        let images = &mut self.state.write_value().images;
        images.drain(..images.len().saturating_sub(kept)).for_each(|old| old.element().remove());
    }

    /// The picture is fetched once more, since it may have changed while its request was answered.
    fn set_subject(self, picture: Picture) {
        self.subject.set(Some(picture));
        self.refetch.notify();
    }

    async fn drift_to(self, stop: Stop) {
        let (viewer, serial) = (self.viewer, self.state.read_value().serial);
        let is_empty = viewer.wall.get_untracked().is_none_or(|wall| wall.pictures == 0);
        self.subject.set(None);
        let picture = match (stop, viewer.landmarks.get_untracked()) {
            _ if is_empty => return,
            (Stop::WholeWall, _) => None,
            (Stop::Landmark, landmarks) if !landmarks.is_empty() => {
                let visits = &mut self.state.write_value().landmark_visits;
                *visits += 1;
                landmarks.get((*visits - 1) % landmarks.len()).cloned()
            }
            _ => viewer.source.random(viewer.current_camera().bounds()).await.ok(),
        };
        if self.state.read_value().serial == serial {
            let place = picture.as_ref().and_then(Picture::rect);
            viewer.drift(place.map_or(Anchor::WholeWall, Anchor::CloseUp), DRIFT_MS);
            if let Some(picture) = picture {
                self.set_subject(picture);
            }
        }
    }
}
