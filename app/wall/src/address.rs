//! The wall's addresses: a picture or tile in the path, a list and a moment in the query, and the region in view in
//! the fragment.
//!
//! `/p/7?list=newest#3,4,20,12.5` on a server is `#p/7&list=newest&3,4,20,12.5` in an export, which
//! has only one path.

use tilewall_shared::{api::PictureId, grid::TilePos, history::Moment};

use super::model::geometry::{Area, OnWall};
use crate::{api, router, site::is_static};

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Picture(PictureId),
    Tile(TilePos),
}

impl Target {
    pub fn parse(text: &str) -> Option<Self> {
        match *text.trim_matches('/').split('/').collect::<Vec<_>>() {
            ["p", id] => Some(Self::Picture(PictureId(id.parse().ok()?))),
            ["t", x, y] => Some(Self::Tile(TilePos { x: x.parse().ok()?, y: y.parse().ok()? })),
            _ => None,
        }
    }

    fn path(self) -> String {
        match self {
            Self::Picture(id) => format!("p/{id}"),
            Self::Tile(TilePos { x, y }) => format!("t/{x}/{y}"),
        }
    }
}

/// A list of pictures.
#[derive(Clone, PartialEq)]
pub enum List {
    InView,
    Newest,
    Found(String),
    Like(PictureId),
    SameAuthor(PictureId),
}

impl List {
    fn parse(text: &str) -> Option<Self> {
        match text.split_once('=')? {
            ("list", "view") => Some(Self::InView),
            ("list", "newest") => Some(Self::Newest),
            ("q", words) if !words.is_empty() => {
                let words = js_sys::decode_uri_component(&words.replace('+', " ")).ok()?;
                Some(Self::Found(words.into()))
            }
            _ if is_static() => None,
            ("like", id) => Some(Self::Like(PictureId(id.parse().ok()?))),
            ("by", id) => Some(Self::SameAuthor(PictureId(id.parse().ok()?))),
            _ => None,
        }
    }

    fn query(&self) -> String {
        match self {
            Self::InView => "list=view".into(),
            Self::Newest => "list=newest".into(),
            Self::Found(words) => format!("q={}", api::encode(words)),
            Self::Like(id) => format!("like={id}"),
            Self::SameAuthor(id) => format!("by={id}"),
        }
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Address {
    pub target: Option<Target>,
    pub list: Option<List>,
    pub moment: Option<Moment>,
    pub region: Option<Area>,
}

impl Address {
    pub fn of(target: Target) -> Self {
        Self { target: Some(target), ..Self::default() }
    }

    pub fn current() -> Self {
        let (path, query, fragment) = (router::pathname(), router::query(), router::fragment());
        let parts = || query.split('&').chain(fragment.split('&'));
        let in_path = Target::parse(path.trim_start_matches("/embed"));
        Self {
            target: in_path.or_else(|| parts().find_map(Target::parse)),
            list: parts().find_map(List::parse),
            moment: parts().find_map(|part| Moment::parse(part.strip_prefix("at=")?)),
            region: fragment.split('&').find_map(parse_region),
        }
    }

    /// Only what it has open. The view is left out, and `NOW` stands for the timeline at any moment.
    pub fn opened(self) -> Self {
        Self { region: None, moment: self.moment.and(Some(Moment::NOW)), ..self }
    }

    pub fn url(&self) -> String {
        let target = self.target.map(Target::path);
        let moment = self.moment.map(|it| format!("at={it}"));
        let query = joined([self.list.as_ref().map(List::query), moment]);
        let region = self.region.map(region_text);
        if is_static() {
            return format!("#{}", joined([joined([target, query]), region]).unwrap_or_default());
        }
        let after = |mark: char, part: Option<String>| {
            part.map_or(String::new(), |part| format!("{mark}{part}"))
        };
        format!("/{}{}{}", target.unwrap_or_default(), after('?', query), after('#', region))
    }
}

fn joined(parts: [Option<String>; 2]) -> Option<String> {
    match parts {
        [Some(first), Some(second)] => Some(format!("{first}&{second}")),
        [first, second] => first.or(second),
    }
}

// The browser reads and writes the decimals: Rust's code for that is large.

fn parse_region(text: &str) -> Option<Area> {
    let numbers: Vec<f64> = text.split(',').map(js_sys::parse_float).collect();
    let [x, y, width, height] = *numbers else { return None };
    let sound = numbers.iter().all(|number| number.abs() < 1e9) && width > 0.0 && height > 0.0;
    sound.then_some(Area { origin: OnWall::new(x, y), size: OnWall::new(width, height) })
}

/// `x,y,width,height` in tiles, as exactly as a screen can tell.
pub fn region_text(Area { origin, size }: Area) -> String {
    let steps = if size.x.min(size.y) < 100.0 { 1000.0 } else { 10.0 };
    let numbers = [origin.x, origin.y, size.x, size.y].map(|n| (n * steps).round() / steps);
    numbers.into_iter().map(wasm_bindgen::JsValue::from).collect::<js_sys::Array>().join(",").into()
}
