//! The pictures of the open list, in one or two sections.

mod section;

use leptos::prelude::*;
use tilewall_shared::{
    api::{Picture, PictureId},
    grid::Rect,
};

pub use self::section::ResultSection;
use crate::{address::PictureList, navigation::Navigation, site::site, source::lists::ListQuery};

/// The list of pictures in view covers a square of this many tiles around the centre of the view.
const IN_VIEW_SIDE: u32 = 8;

#[derive(Clone, Copy)]
pub struct ListResults {
    pub main: ResultSection,
    /// The matches by image content, which are listed after the matches by text.
    pub by_content: ResultSection,
    /// The rectangle of the picture whose list entry was last hovered or focused.
    pub highlighted: RwSignal<Option<Rect>>,
}

impl ListResults {
    pub fn new(navigation: Navigation) -> Self {
        let viewer = navigation.viewer;
        // The area is frozen while a picture is open, so that the list is unchanged on return.
        let central_area = Memo::new(move |before: Option<&Option<Rect>>| {
            let still = viewer.is_settled.get() && navigation.open.read().is_none();
            if still {
                viewer.camera.get().central_tiles(IN_VIEW_SIDE)
            } else {
                before.copied().flatten()
            }
        });
        let main_query = Memo::new(move |_| {
            Some(match navigation.list.get()? {
                PictureList::InView => ListQuery::Within(central_area.get()),
                PictureList::Newest => ListQuery::Newest,
                PictureList::Popular(period) => ListQuery::Popular(period),
                PictureList::Search(words) => ListQuery::Words(words),
                PictureList::Similar(id) => ListQuery::Similar(id),
                PictureList::SameAuthor(id) => ListQuery::SameAuthor(id),
            })
        });
        let content_query = Memo::new(move |_| match navigation.list.get()? {
            PictureList::Search(words) if site().content_search => Some(ListQuery::Content(words)),
            _ => None,
        });
        let main = ResultSection::new(viewer, main_query, None);
        let by_content = ResultSection::new(viewer, content_query, Some(main.loaded));
        Self { main, by_content, highlighted: RwSignal::new(None) }
    }

    pub fn sections(self) -> [ResultSection; 2] {
        [self.main, self.by_content]
    }

    /// Updates a listed picture's likes. The order stays, so that nothing moves under the visitor.
    pub fn set_likes(self, id: PictureId, likes: u64) {
        for section in self.sections() {
            section.loaded.maybe_update(|list| {
                let listed = list.pictures.iter_mut().find(|picture| picture.id == id);
                listed.is_some_and(|picture| std::mem::replace(&mut picture.likes, likes) != likes)
            });
        }
    }

    /// Returns the rectangles of all listed pictures, or nothing for the list of those in view.
    pub fn match_rects(self) -> Vec<Rect> {
        if matches!(*self.main.query.read(), Some(ListQuery::Within(_))) {
            return Vec::new();
        }
        let [main, by_content] = self.sections().map(|section| section.pictures.read());
        main.iter().chain(by_content.iter()).filter_map(Picture::rect).collect()
    }

    /// Returns the pictures before and after one that is listed, or `None` if it is not listed. Near
    /// the end of what is loaded, this also loads the next page.
    pub fn around(self, id: PictureId) -> Option<[Option<Picture>; 2]> {
        let [main, by_content] = self.sections().map(|section| section.pictures.read());
        let index = main.iter().chain(by_content.iter()).position(|picture| picture.id == id)?;
        let (section, left) = match index.checked_sub(main.len()) {
            None => (self.main, main.len() - index),
            Some(index) => (self.by_content, by_content.len() - index),
        };
        if left <= 3 {
            untrack(|| section.load_more());
        }
        let at = |index: usize| main.iter().chain(by_content.iter()).nth(index).cloned();
        Some([index.checked_sub(1).and_then(at), at(index + 1)])
    }
}
