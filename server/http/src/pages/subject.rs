//! What a page's path names.

use axum::http::StatusCode;
use tilewall_shared::{
    api::{Picture, PictureId},
    grid::{Rect, Size, TilePos},
    refusal::Refusal,
};
use tilewall_wall::pictures;

use crate::{
    ApiError, App, Reply,
    pictures::{find_record, public_view},
};

pub(crate) enum Subject {
    Wall,
    Picture(Picture),
    /// A tile, and the picture on it.
    Tile(TilePos, Option<Picture>),
    /// An id that has never been on the wall. It may be pending, rejected or unused.
    Pending(PictureId),
    TakenDown(PictureId),
    /// The page for adding a picture.
    Adding,
    /// A page that is not for sharing, such as the panel, a receipt or an error.
    Unlisted,
}

impl Subject {
    /// Looks up `/`, `/p/{id}` or `/t/{x}/{y}`, each of which may also follow `/embed`.
    pub(crate) async fn find(app: &App, path: &str) -> Reply<Self> {
        match *Vec::from_iter(path.strip_prefix("/embed").unwrap_or(path).split('/')) {
            [""] | ["", ""] => Ok(Self::Wall),
            ["", "p", text] => {
                let id = parse_id(text)?;
                match public_picture(app, id).await {
                    Ok(picture) => Ok(Self::Picture(picture)),
                    Err(ApiError(Refusal::NoSuchPicture)) => Ok(Self::Pending(id)),
                    Err(ApiError(Refusal::TakenDown)) => Ok(Self::TakenDown(id)),
                    Err(error) => Err(error),
                }
            }
            ["", "t", x, y] => {
                let (Ok(x), Ok(y)) = (x.parse(), y.parse()) else {
                    return Err(Refusal::NoSuchAddress.into());
                };
                let tile = Some(TilePos { x, y }).filter(|tile| tile.is_possible());
                let tile = tile.ok_or(Refusal::EmptyTile)?;
                Ok(Self::Tile(tile, pictures::public_at(app.wall.db(), tile).await?))
            }
            _ => Err(Refusal::NoSuchAddress.into()),
        }
    }

    pub(crate) fn status(&self) -> StatusCode {
        match self {
            Self::Pending(_) => StatusCode::NOT_FOUND,
            Self::TakenDown(_) => StatusCode::GONE,
            _ => StatusCode::OK,
        }
    }

    /// Returns the normalised path, if the page is one that can be shared.
    pub(crate) fn path(&self) -> Option<String> {
        Some(match self {
            Self::Wall => "/".into(),
            Self::Picture(Picture { id, .. }) | Self::Pending(id) | Self::TakenDown(id) => {
                format!("/p/{id}")
            }
            Self::Tile(TilePos { x, y }, _) => format!("/t/{x}/{y}"),
            Self::Adding => "/add".into(),
            Self::Unlisted => return None,
        })
    }

    pub(crate) fn picture(&self) -> Option<&Picture> {
        match self {
            Self::Picture(picture) | Self::Tile(_, Some(picture)) => Some(picture),
            _ => None,
        }
    }

    /// Returns the area on which the page opens.
    pub(super) fn area(&self) -> Option<Rect> {
        match self {
            Self::Picture(picture) => picture.rect(),
            Self::Tile(tile, _) => Some(Size::ONE.at(*tile)),
            _ => None,
        }
    }
}

pub(crate) async fn public_picture(app: &App, id: PictureId) -> Reply<Picture> {
    Ok(public_view(find_record(app, id.0).await?)?)
}

pub(crate) fn parse_id(text: &str) -> Result<PictureId, Refusal> {
    text.parse().map(PictureId).map_err(|_not_a_number| Refusal::NoSuchPicture)
}
