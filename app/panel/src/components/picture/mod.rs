//! Components that show a picture to moderators. They always show the whole picture, because the
//! part outside its tiles is published too.

mod downloads;
mod enlarged;
mod frames;
mod image;
mod item;
mod observe;
mod small;
mod whole;

pub use enlarged::{EnlargedFrames, EnlargedPicture, FullPictureDialog, PictureViewer};
pub use frames::SampleFrames;
pub use image::read_pixels;
pub use item::{PictureItem, PictureText, link_host};
pub use small::ListThumbnail;
pub use whole::{Thumbnail, css_inset};
