//! Routes for a picture's images: its full picture, its renditions, its sample frames and its tiles
//! as one PNG. A long image is sent in parts as the client reads it, and stops at a takedown.

use std::num::NonZeroU32;

use anyhow::{Context, Result, ensure};
use axum::{
    body::Bytes,
    extract::{FromRequestParts, Path, Query},
    http::{HeaderMap, HeaderValue, header, request::Parts},
    response::Response,
};
use futures::{Stream, StreamExt, TryStreamExt, stream};
use serde::Deserialize;
use tilewall_pixels::media_type;
use tilewall_shared::{
    api::{ErrorBody, Picture},
    full::FullFile,
    refusal::Refusal,
    status::Status,
};
use tilewall_wall::{packs::full::StoredFile, pictures::states, pyramid::renditions::PictureImage};
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    ApiError, Reply, Routes, SharedApp,
    auth::Caller,
    download, headers,
    pictures::{find_record, public_view},
};

/// A PNG of up to this many tiles (4 MB of pixels) is encoded in one piece and cached.
const MAX_CACHED_TILES: u64 = 256;

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(image)).routes(routes!(frames)).routes(routes!(tiles_png))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ImageQuery {
    /// Asks for a still rendition. Its long side is at least this many pixels, if that much is
    /// kept, and under twice as many.
    #[param(value_type = Option<u32>, minimum = 1)]
    side: Option<NonZeroU32>,
}

/// Returns the full picture, or the pixels of the picture's tiles if none is kept. A receipt gives
/// no access to a picture that is rejected, removed or quarantined. With `downloads: none`, visitors
/// get at most 2,048 pixels a side.
#[utoipa::path(get, path = "/api/pictures/{id}/image", params(("id" = i64, Path), ImageQuery),
    responses((status = 200, content(("image/jpeg"), ("image/webp"), ("image/png"))), (status = 304), (status = 404, body = ErrorBody), (status = 410, body = ErrorBody)))]
async fn image(Query(query): Query<ImageQuery>, viewing: Viewing) -> Reply<Response> {
    let Viewing { app, picture, .. } = &viewing;
    let reduced = picture
        .full
        .filter(|_| !viewing.is_privileged)
        .and_then(|full| full.reduced_for_visitors(app.wall.settings().downloads));
    let sides = [query.side.map(NonZeroU32::get), reduced.map(|(_, side)| side)];
    let image = match (sides.into_iter().flatten().min(), picture.full) {
        (Some(side), _) => app.images.rendition(picture, side).await?,
        (None, Some(full)) => app.images.full_file(picture, full.main_file()).await?,
        (None, None) => PictureImage::Tiles,
    };
    viewing.respond(image).await
}

/// Returns up to eight frames of an animation, side by side. They are the frames that differ most.
#[utoipa::path(get, path = "/api/pictures/{id}/frames", params(("id" = i64, Path)),
    responses((status = 200, content_type = "image/webp"), (status = 304), (status = 404, body = ErrorBody), (status = 410, body = ErrorBody)))]
async fn frames(viewing: Viewing) -> Reply<Response> {
    viewing.picture.full.filter(|full| full.animated).ok_or(Refusal::NoSuchAddress)?;
    let image = viewing.app.images.full_file(&viewing.picture, FullFile::Frames).await?;
    viewing.respond(image).await
}

/// Returns a picture's tiles as one lossless PNG.
#[utoipa::path(get, path = "/api/pictures/{id}/image.png", params(("id" = i64, Path)),
    responses((status = 200, content_type = "image/png"), (status = 304), (status = 404, body = ErrorBody), (status = 410, body = ErrorBody)))]
async fn tiles_png(viewing: Viewing) -> Reply<Response> {
    viewing.respond(PictureImage::Tiles).await
}

/// A request for an image of the picture in the path, from a client who may see it.
struct Viewing {
    app: SharedApp,
    request: HeaderMap,
    picture: Picture,
    /// Whether the client is staff, or the picture's contributor.
    is_privileged: bool,
    /// The picture's digest, which is the ETag of an image that is sent in parts.
    tag: u64,
    caching: HeaderValue,
}

impl FromRequestParts<SharedApp> for Viewing {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &SharedApp) -> Reply<Self> {
        let caller = Caller::from_request_parts(parts, app).await?;
        let id = Path::<i64>::from_request_parts(parts, app).await;
        let Path(id) =
            id.map_err(|rejection| Refusal::BadRequest { cause: rejection.body_text() })?;
        let record = find_record(app, id).await?;
        let is_privileged = match record.picture.status {
            Status::Erased => return Err(Refusal::Erased.into()),
            Status::Quarantined => caller.staff().is_some_and(|staff| staff.admin),
            Status::Rejected | Status::Removed => caller.staff().is_some(),
            Status::Pending | Status::Approved | Status::Placed => {
                caller.staff().is_some() || caller.has_receipt(&record)
            }
        };
        let tag =
            record.digest.context("a picture that is not erased has no digest")?.cast_unsigned();
        let picture = if is_privileged { record.picture } else { public_view(record)? };
        let caching = if caller.is_anonymous() { headers::SHORT_CACHE } else { headers::PRIVATE };
        Ok(Self {
            app: app.clone(),
            request: parts.headers.clone(),
            picture,
            is_privileged,
            tag,
            caching,
        })
    }
}

impl Viewing {
    async fn respond(self, image: PictureImage) -> Reply<Response> {
        match image {
            PictureImage::Encoded(image) => {
                let content_type = media_type(&image.bytes);
                Ok(headers::image(&self.request, image, content_type, self.caching))
            }
            PictureImage::Stored(file) => self.stream_file(file).await,
            PictureImage::Tiles if self.picture.size().tiles() <= MAX_CACHED_TILES => {
                let png = self.app.images.picture(&self.picture).await?;
                Ok(headers::image(&self.request, png, "image/png", self.caching))
            }
            PictureImage::Tiles => {
                let bands = self.app.images.clone().png_parts(&self.picture)?;
                Ok(self.stream(bands, "image/png"))
            }
        }
    }

    async fn stream_file(self, file: StoredFile) -> Reply<Response> {
        let length = file.length();
        let mut rest = self.app.images.clone().file_parts(file).boxed();
        let first = rest.try_next().await?.context("a stored file has no piece")?;
        let content_type = media_type(&first);
        let mut response = self.stream(stream::once(async { Ok(first) }).chain(rest), content_type);
        if response.status().is_success() {
            response.headers_mut().insert(header::CONTENT_LENGTH, length.into());
        }
        Ok(response)
    }

    /// Responds with the parts, checking before each is sent that the picture is not taken down.
    fn stream(
        self,
        parts: impl Stream<Item = Result<Bytes>> + Send + 'static,
        content_type: &'static str,
    ) -> Response {
        let Self { app, request, picture: Picture { id, status, .. }, tag, caching, .. } = self;
        let checked = parts.and_then(move |part| {
            let app = app.clone();
            async move {
                let now = states::status(app.wall.db(), id).await?;
                let allowed = [status, Status::Approved, Status::Placed];
                ensure!(
                    now.is_some_and(|now| allowed.contains(&now)),
                    "its picture was taken down"
                );
                Ok(part)
            }
        });
        headers::with_etag(&request, tag, download::body(checked), content_type, caching)
    }
}
