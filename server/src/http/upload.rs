//! Adding a picture.

use axum::{
    Json,
    extract::{
        DefaultBodyLimit, Multipart,
        multipart::{Field, MultipartError},
    },
    http::{HeaderMap, StatusCode},
};
use bytes::{Bytes, BytesMut};
use tilewall_shared::{
    api::{ErrorBody, Uploaded},
    grid::Size,
};
use utoipa_axum::routes;

use super::{Reply, Routes, State};
use crate::{intake::Uploader, pictures::text::Text, refusal::Refusal, settings::MB};

const TEXT_BYTES: u64 = 300_000;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(upload)).layer(DefaultBodyLimit::disable())
}

/// Adds a picture to the review queue, and answers once it is durable.
#[utoipa::path(post, path = "/api/pictures", request_body(content_type = "multipart/form-data"),
    responses((status = 201, body = Uploaded), (status = "4XX", body = ErrorBody), (status = 503, body = ErrorBody)))]
async fn upload(
    app: State,
    uploader: Uploader,
    request: HeaderMap,
    mut form: Multipart,
) -> Reply<(StatusCode, Json<Uploaded>)> {
    app.core.check_disk()?;
    let key = request
        .get("idempotency-key")
        .map(|key| key.to_str().ok().filter(|key| (16..=128).contains(&key.len())));
    let key = key
        .map(|key| {
            key.ok_or_else(|| {
                Refusal::bad_request("An Idempotency-Key is 16 to 128 random ASCII characters.")
            })
        })
        .transpose()?;
    let limits = app.core.settings.limits.for_uploads();
    let (mut file, mut size, mut text) = (None, Size::ONE, Text::default());
    while let Some(field) = form.next_field().await.map_err(malformed)? {
        let name = field.name().unwrap_or_default().to_owned();
        if name == "file" {
            let too_large = Refusal::new(
                413,
                "file_too_large",
                format!("The file is larger than the limit of {} MB.", limits.file_bytes / MB),
            );
            file = Some(read(field, limits.file_bytes).await?.ok_or(too_large)?);
            continue;
        }
        let value = read(field, TEXT_BYTES).await?.ok_or_else(|| {
            Refusal::new(422, "text_too_long", format!("The {name} is too long."))
        })?;
        let value = String::from_utf8(value.into())
            .map_err(|_| Refusal::bad_request(format!("The {name} is not UTF-8 text.")))?;
        let tiles = || {
            value.trim().parse().map_err(|_| {
                Refusal::new(
                    422,
                    "bad_size",
                    format!("The {name} must be a whole number of tiles."),
                )
            })
        };
        match name.as_str() {
            "width" => size.width = tiles()?,
            "height" => size.height = tiles()?,
            "caption" => text.caption = Some(value),
            "author" => text.author = Some(value),
            "link" => text.link = Some(value),
            "licence" if value != app.core.settings.site.licence => {
                return Err(Refusal::new(
                    409,
                    "licence_changed",
                    "The wall's licence has changed. Please read it and send again.",
                )
                .into());
            }
            _ => {}
        }
    }
    let file = file.ok_or_else(|| Refusal::bad_request("The form has no `file` field."))?;
    app.intake.check_size(size, &uploader)?;
    let prepared = app.decoding.prepare(file, size, text.checked(&limits)?).await?;
    Ok((StatusCode::CREATED, Json(app.intake.accept(prepared, uploader, key).await?)))
}

/// `None` if the field is longer than `limit`.
async fn read(mut field: Field<'_>, limit: u64) -> Result<Option<Bytes>, Refusal> {
    let mut bytes = BytesMut::new();
    while let Some(part) = field.chunk().await.map_err(malformed)? {
        bytes.extend_from_slice(&part);
        if bytes.len() as u64 > limit {
            return Ok(None);
        }
    }
    Ok(Some(bytes.freeze()))
}

fn malformed(error: MultipartError) -> Refusal {
    Refusal::bad_request(format!("The form could not be read: {}.", error.body_text()))
}
