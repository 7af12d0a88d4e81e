//! The messages of `wall.ftl`.

tilewall_app_common::messages!(wall);

/// Chooses between the usual wording and an event's, which speaks of photos.
pub fn for_kind<T>(usual: T, at_event: T) -> T {
    let is_event = crate::site::site().kind == tilewall_shared::settings::WallKind::Event;
    if is_event { at_event } else { usual }
}

/// Returns a number of pictures, in the wording of the wall's kind.
pub fn count_of_pictures(count: u64) -> String {
    for_kind(PictureCount { count }.get(), PhotoCount { count }.get())
}
