//! Fetches the pages of a list of pictures, from the server's API or from a static export.

use tilewall_shared::{
    api::{Order, Period, Picture, PictureId},
    grid::Rect,
    history::Moment,
};
use wasm_bindgen_futures::JsFuture;

use super::{DataSource, Result, export, export_search, get_fresh};
use crate::{
    api::{self, ApiError},
    logic::lists::ListPage,
};

/// The page size on a server: a few screens of a gallery, and enough to show where matches are.
const PAGE_SIZE: usize = 200;

/// What a list shows. A static export supports only the first three.
#[derive(Clone, PartialEq)]
pub enum ListQuery {
    Within(Option<Rect>),
    Newest,
    Words(String),
    Popular(Period),
    Content(String),
    Similar(PictureId),
    SameAuthor(PictureId),
}

impl DataSource {
    /// Fetches the page at the cursor `after`, of the list as it was at `moment`.
    pub async fn list(
        self,
        query: &ListQuery,
        moment: Moment,
        after: Option<&str>,
    ) -> Result<ListPage> {
        let until = (moment != Moment::NOW).then(|| moment.unix_seconds());
        let position = after.and_then(|after| after.parse().ok());
        let from_server = |start: String| fetch_page(start, until, after, PAGE_SIZE);
        let mut page = match (self, query) {
            (_, ListQuery::Within(None)) => ListPage::default(),
            (_, ListQuery::Within(Some(area))) => {
                ListPage { pictures: self.pictures_in(*area).await?, ..ListPage::default() }
            }
            (Self::Export, ListQuery::Newest) => export::newest(until, position).await?,
            (Self::Export, ListQuery::Words(words)) => {
                export_search::search(words, position.unwrap_or(0)).await?
            }
            (_, ListQuery::Newest) => from_server("pictures?".into()).await?,
            (_, ListQuery::Popular(period)) => {
                let start = format!("pictures?order=popular&period={}&", period.name());
                let page = fetch_page(start, None, after, PAGE_SIZE).await?;
                // The server cannot rank as of a past moment. Paging on, only to leave the later
                // pictures out, could fetch the whole ranking.
                if until.is_some() { ListPage { next: None, total: None, ..page } } else { page }
            }
            (_, ListQuery::Words(words)) => {
                from_server(format!("search?q={}&", api::encode(words))).await?
            }
            (_, ListQuery::Content(words)) => {
                from_server(format!("search?q={}&by=content&", api::encode(words))).await?
            }
            (_, ListQuery::Similar(id)) => from_server(format!("pictures/{id}/similar?")).await?,
            (_, ListQuery::SameAuthor(id)) => {
                from_server(format!("pictures/{id}/same-author?")).await?
            }
        };
        // `until` is in whole seconds, but a moment also orders the pictures within a second.
        page.retain(|picture| Moment::of(picture) <= moment);
        Ok(page)
    }

    /// Fetches a page of the server's list of all pictures, in the order of placement or its reverse.
    pub async fn by_placement(
        self,
        order: Order,
        after: Option<&str>,
        limit: usize,
    ) -> Result<ListPage> {
        let order = if order == Order::Oldest { "oldest" } else { "newest" };
        fetch_page(format!("pictures?order={order}&"), None, after, limit).await
    }
}

async fn fetch_page(
    start: String,
    until: Option<i64>,
    after: Option<&str>,
    limit: usize,
) -> Result<ListPage> {
    let until = until.map(|until| format!("&until={until}")).unwrap_or_default();
    let after = after.map(|after| format!("&after={after}")).unwrap_or_default();
    let response = get_fresh(&format!("/api/{start}limit={limit}{until}{after}")).send().await?;
    let header = |name| response.headers().get(name).ok().flatten();
    // The `Link` header ends in `after=CURSOR>; rel="next"`.
    let next =
        header("link").and_then(|link| Some(link.split('>').next()?.rsplit('=').next()?.into()));
    let total = header("x-total-count").and_then(|total| total.parse().ok());
    let text = response.text().map_err(|_browser_error| ApiError::unreadable())?;
    let text = JsFuture::from(text).await.map_err(|_browser_error| ApiError::unreachable())?;
    let pictures: Vec<Picture> = api::parse(&text.as_string().unwrap_or_default())?;
    Ok(ListPage { pictures, next, total })
}
