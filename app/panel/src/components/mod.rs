//! Reusable components for the panel's pages.

mod button;
mod confirm;
mod crop_mode;
mod fields;
mod files;
mod layout;
mod list;
mod picture;
mod task;

pub use button::{Button, Form};
pub use confirm::{ConfirmDialog, confirm};
pub use crop_mode::CropModeField;
pub use fields::{
    Checkbox, NumberField, ReasonField, Select, TextField, non_blank, suggest_reason,
};
pub use files::{ChosenFile, FileButton, PickerMode, dropped_files};
pub use layout::{LazyDialog, Section, Stat, Timestamp};
pub use list::{List, ListRow, LoadStatus};
pub use picture::{
    EnlargedFrames, EnlargedPicture, FullPictureDialog, ListThumbnail, PictureItem, PictureText,
    PictureViewer, SampleFrames, Thumbnail, css_inset, link_host, read_pixels,
};
pub use task::{ErrorMessage, Task, TaskError};
