//! What the camera keeps in view when the canvas is resized or the wall grows.

use tilewall_shared::{
    api::{Picture, Wall},
    grid::Rect,
};

use super::{
    camera::{Camera, Pose},
    geometry::WallArea,
    projector::framing::close_up_pose,
};

/// What the camera is showing. Its pose is recomputed from the anchor when the canvas is resized.
#[derive(Clone, Copy, PartialEq)]
pub enum Anchor {
    /// The initial view. Like `WholeWall`, it is also recomputed when the wall grows.
    Home,
    WholeWall,
    /// A picture or a tile, shown among its neighbours.
    Target(Rect),
    /// A picture whose full picture is sharper than its tiles, shown as large as there is room for.
    FullPicture(Rect),
    /// A picture on the projector, on a screen that is filled with its neighbours.
    CloseUp(Rect),
    Region(WallArea),
    /// The position of a linked picture is still being fetched. Nothing is drawn until it is known.
    Pending,
    /// The camera stays wherever the visitor has moved it.
    Free,
}

impl Anchor {
    /// Returns the anchor for an opened picture, unless it has no place.
    pub fn of(picture: &Picture) -> Option<Self> {
        picture.rect().map(if picture.is_sharper_than_tiles() {
            Self::FullPicture
        } else {
            Self::Target
        })
    }

    /// Returns the pose that shows this anchor, or `None` if the anchor does not determine one.
    pub fn pose(self, camera: Camera, wall: Wall, has_cover: bool) -> Option<Pose> {
        match self {
            Self::Home if !has_cover => Some(camera.home_pose(wall)),
            Self::Home | Self::WholeWall => Some(camera.whole_wall_pose()),
            Self::Target(rect) => Some(camera.picture_pose(rect)),
            Self::FullPicture(rect) => Some(camera.full_picture_pose(rect)),
            Self::CloseUp(rect) => Some(close_up_pose(camera, rect)),
            Self::Region(area) => Some(camera.pose_fitting(area)),
            Self::Pending | Self::Free => None,
        }
    }
}
