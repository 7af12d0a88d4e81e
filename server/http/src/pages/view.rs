//! The query parameters that choose what the wall's page shows. The app reads and writes the same
//! ones in `app/wall/src/address.rs`.

use jiff::{Timestamp, tz::Offset};
use tilewall_shared::{
    api::Period,
    grid::TilePos,
    history::Moment,
    messages::{Message, server},
    picture_list::PictureList,
};
use tilewall_wall::pictures::text::sanitise;
use url::form_urlencoded;

/// The most characters that the search field takes.
const MAX_SEARCH_CHARACTERS: usize = 200;

#[derive(Default)]
pub(super) struct View {
    list: Option<PictureList>,
    is_on_wall: bool,
    is_full_screen: bool,
    moment: Option<Moment>,
}

impl View {
    /// Reads the parameters that are known and valid, and ignores the rest.
    pub(super) fn parse(query: &str, has_target: bool, has_likes: bool) -> Self {
        let pairs = || form_urlencoded::parse(query.as_bytes());
        let has = |name: &str, value: &str| pairs().any(|pair| pair.0 == name && pair.1 == value);
        let list = pairs().find_map(|(name, value)| parse_list(&name, &value));
        let list = list.filter(|list| has_likes || !matches!(list, PictureList::Popular(_)));
        Self {
            is_on_wall: list.is_some() && has("view", "wall"),
            is_full_screen: has_target && has("full", "1"),
            moment: pairs().filter(|pair| pair.0 == "at").find_map(|pair| Moment::parse(&pair.1)),
            list,
        }
    }

    /// Returns the query as the app writes it, with its `?` unless it is empty.
    pub(super) fn query(&self) -> String {
        let parts = [
            self.list.as_ref().map(|list| list.parameter(encode)),
            self.is_on_wall.then(|| "view=wall".into()),
            self.is_full_screen.then(|| "full=1".into()),
            self.moment.map(|moment| format!("at={moment}")),
        ];
        let query = Vec::from_iter(parts.into_iter().flatten()).join("&");
        if query.is_empty() { query } else { format!("?{query}") }
    }

    pub(super) fn title(&self, wall: &str) -> Option<Message> {
        self.list.as_ref().and_then(|list| list_title(list, wall)).or_else(|| match self.moment? {
            Moment::NOW => Some(server::HistoryTitle { wall }.into()),
            moment => {
                let time = Timestamp::from_second(moment.unix_seconds()).ok()?;
                let date = Offset::UTC.to_datetime(time).date().to_string();
                Some(server::MomentTitle { wall, date }.into())
            }
        })
    }

    /// Returns whether search engines should list the view. Searches and moments are endless.
    pub(super) fn is_indexed(&self) -> bool {
        self.moment.is_none()
            && matches!(self.list, None | Some(PictureList::Newest | PictureList::Popular(_)))
    }
}

/// Reads a parameter that names a list. A search's words are shortened and cleaned.
fn parse_list(name: &str, value: &str) -> Option<PictureList> {
    match PictureList::from_parameter(name, value)? {
        PictureList::Search(words) => {
            let words = String::from_iter(words.chars().take(MAX_SEARCH_CHARACTERS));
            let words = words.replace(char::is_control, " ");
            let words = Vec::from_iter(words.split_whitespace()).join(" ");
            sanitise(&words).map(PictureList::Search)
        }
        list => Some(list),
    }
}

fn list_title(list: &PictureList, wall: &str) -> Option<Message> {
    Some(match list {
        PictureList::InView => return None,
        PictureList::Newest => server::NewestTitle { wall }.into(),
        PictureList::Popular(Period::Today) => server::PopularTodayTitle { wall }.into(),
        PictureList::Popular(Period::Week) => server::PopularWeekTitle { wall }.into(),
        PictureList::Popular(Period::Ever) => server::PopularEverTitle { wall }.into(),
        PictureList::Search(_) => server::SearchTitle { wall }.into(),
        PictureList::Similar(_) => server::SimilarTitle { wall }.into(),
        PictureList::SameAuthor(_) => server::SameAuthorTitle { wall }.into(),
    })
}

/// Returns the query of the page for adding a picture near a tile, or nothing if it names no tile.
pub(super) fn near_query(query: &str) -> Option<String> {
    let (_, tile) = form_urlencoded::parse(query.as_bytes()).find(|pair| pair.0 == "near")?;
    Some(format!("?near={}", tile.parse::<TilePos>().ok()?))
}

/// Encodes a value for a query, with `%20` for a space as in the app's URLs.
pub(super) fn encode(value: &str) -> String {
    String::from_iter(form_urlencoded::byte_serialize(value.as_bytes())).replace('+', "%20")
}
