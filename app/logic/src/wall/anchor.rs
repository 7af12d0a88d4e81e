//! What the camera keeps in view when the canvas is resized or the wall grows.

use tilewall_shared::{
    api::{Picture, Wall},
    grid::Rect,
};

use super::{
    camera::{Camera, Pose},
    geometry::{WallArea, WallPoint},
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

    /// Returns the projector's anchor for a picture: large, and above the bottom quarter of the
    /// screen, where the caption goes.
    pub fn spotlight(picture: Rect) -> Self {
        let WallArea { origin, size } = picture.into();
        let region = WallPoint::new(size.x / 0.86, size.y / 0.64);
        Self::Region(WallArea { origin: origin - region * 0.07, size: region })
    }

    /// Returns the pose that shows this anchor, or `None` if the anchor does not determine one.
    pub fn pose(self, camera: Camera, wall: Wall, has_cover: bool) -> Option<Pose> {
        match self {
            Self::Home if !has_cover => Some(camera.home_pose(wall)),
            Self::Home | Self::WholeWall => Some(camera.whole_wall_pose()),
            Self::Target(rect) => Some(camera.picture_pose(rect)),
            Self::FullPicture(rect) => Some(camera.full_picture_pose(rect)),
            Self::Region(area) => Some(camera.pose_fitting(area)),
            Self::Pending | Self::Free => None,
        }
    }
}
