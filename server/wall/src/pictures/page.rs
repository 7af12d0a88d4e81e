//! Pagination of lists of public pictures. Each kind of list has its own type of cursor.

use tilewall_shared::api::Picture;

pub const DEFAULT_LIMIT: usize = 30;

#[derive(Clone, Copy)]
pub struct PageRequest<Cursor = u64> {
    /// The previous page's `next`, or `None` for the first page.
    pub after: Option<Cursor>,
    /// The page size, from 1 to [`tilewall_base::db::BATCH`].
    pub limit: usize,
    /// If set, pictures that were first placed after this Unix time are left out.
    pub until: Option<i64>,
}

impl Default for PageRequest {
    fn default() -> Self {
        Self { after: None, limit: DEFAULT_LIMIT, until: None }
    }
}

#[derive(Debug, PartialEq)]
pub struct Page<Cursor = u64> {
    pub pictures: Vec<Picture>,
    /// The cursor of the next page, or `None` on the last page.
    pub next: Option<Cursor>,
    /// The length of the whole list, if it was counted. The count may stop at
    /// [`tilewall_shared::limits::MAX_COUNTED`].
    pub total: Option<usize>,
}

impl Page {
    pub const EMPTY: Self = Self { pictures: Vec::new(), next: None, total: Some(0) };
}
