//! Parses the multipart upload form, enforcing the size limits as it streams in.

use std::sync::Arc;

use axum::{
    extract::{FromRequest, Multipart, Request, multipart::Field},
    http::header,
};
use tilewall_moderation::intake::decoding::SpooledFile;
use tilewall_pixels::decode;
use tilewall_shared::refusal::{self, Refusal};
use tilewall_wall::pictures::text::MAX_CHARACTER_BYTES;

use super::{fields::UploadFields, unparsed::UnparsedBytes};
use crate::{
    ApiError, App, Reply, SharedApp,
    body::{BodyAccount, multipart_refusal},
    headers,
};

/// The most fields accepted in one form, about twice the number that the form defines.
const MAX_FIELDS: usize = 32;
/// Extra bytes allowed in a text field, since surrounding whitespace does not count to its limit.
const WHITESPACE_BYTES: usize = 4 << 10;
/// The length limit of a numeric field, enough for the four numbers of `crop` at full precision.
const NUMBERS_LENGTH: usize = 120;
/// The bytes allowed in a form in addition to its file.
const NON_FILE_BYTES: u64 = 1 << 20;

/// An upload form whose body has not been read yet.
pub(crate) struct UploadForm {
    parts: Multipart,
    unparsed: UnparsedBytes,
    account: Arc<BodyAccount>,
}

impl FromRequest<SharedApp> for UploadForm {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &SharedApp) -> Reply<Self> {
        let unparsed = UnparsedBytes::default();
        // A request has no account only if it has no body.
        let account = request.extensions().get().cloned().ok_or(Refusal::NotAForm)?;
        let request = request.map(|body| unparsed.clone().limit(body));
        let limit = app.wall.settings().limits().file_bytes;
        let length = headers::text(request.headers(), header::CONTENT_LENGTH);
        let length = length.and_then(|length| length.parse::<u64>().ok());
        if length.is_some_and(|length| length > limit + NON_FILE_BYTES) {
            return Err(too_large(limit).into());
        }
        let parts = Multipart::from_request(request, app).await;
        Ok(Self { parts: parts.map_err(|_rejection| Refusal::NotAForm)?, unparsed, account })
    }
}

impl UploadForm {
    pub(crate) async fn read(self, app: &App) -> Reply<(SpooledFile, UploadFields)> {
        let Self { mut parts, unparsed, account } = self;
        let limits = app.wall.settings().limits();
        let licence_length = app.wall.settings().licence.as_ref().map_or(0, String::len);
        let (mut file, mut fields) = (None, UploadFields::default());
        for _ in 0..MAX_FIELDS {
            let Some(field) = parts.next_field().await.map_err(multipart_refusal)? else {
                account.release_parser().await?;
                return Ok((file.ok_or(Refusal::NoFile)?, fields));
            };
            unparsed.clear();
            let (name, slot, limit) = match field.name().unwrap_or_default() {
                "file" if file.is_some() => return Err(Refusal::TwoFiles.into()),
                "file" => {
                    let on_part = |length, file: &SpooledFile| {
                        unparsed.clear();
                        account.move_to_spool(length, file);
                    };
                    file = Some(spool_file(app, field, on_part).await?);
                    continue;
                }
                "near" => {
                    fields.near = Some(read_code(field, Refusal::BadNear, &unparsed).await?);
                    continue;
                }
                "batch" => {
                    fields.batch = Some(read_code(field, Refusal::BadBatch, &unparsed).await?);
                    continue;
                }
                "caption" => (refusal::Field::Caption, &mut fields.caption, limits.caption),
                "author" => (refusal::Field::Author, &mut fields.author, limits.author),
                "link" => (refusal::Field::Link, &mut fields.link, limits.link),
                "licence" => (refusal::Field::Licence, &mut fields.licence, licence_length),
                "width" => (refusal::Field::Width, &mut fields.width, NUMBERS_LENGTH),
                "height" => (refusal::Field::Height, &mut fields.height, NUMBERS_LENGTH),
                "crop" => (refusal::Field::Crop, &mut fields.crop, NUMBERS_LENGTH),
                "window" => (refusal::Field::Crop, &mut fields.window, NUMBERS_LENGTH),
                "crop_mode" => (refusal::Field::Crop, &mut fields.crop_mode, NUMBERS_LENGTH),
                "rotate" => (refusal::Field::Crop, &mut fields.rotate, NUMBERS_LENGTH),
                "flip" => (refusal::Field::Crop, &mut fields.flip, NUMBERS_LENGTH),
                "taken_at" => (refusal::Field::Time, &mut fields.taken_at, NUMBERS_LENGTH),
                _ if field.file_name().is_some() => return Err(Refusal::FileInWrongField.into()),
                _ => continue,
            };
            *slot = Some(read_text(field, name, limit, &unparsed).await?);
        }
        Err(Refusal::TooManyFields { limit: MAX_FIELDS }.into())
    }
}

/// Spools a file field, up to the wall's size limit. Calls `on_part` after each part, with
/// the part's length and the file so far.
pub async fn spool_file(
    app: &App,
    mut field: Field<'_>,
    on_part: impl Fn(usize, &SpooledFile),
) -> Reply<SpooledFile> {
    let limit = app.wall.settings().limits().file_bytes;
    let mut file = SpooledFile::default();
    while let Some(part) = field.chunk().await.map_err(multipart_refusal)? {
        if (file.size() + part.len()) as u64 > limit {
            return Err(too_large(limit).into());
        }
        app.decoding.spool.append(&app.wall, &mut file, &part).await?;
        on_part(part.len(), &file);
    }
    Ok(file)
}

/// Reads a text field whose `limit` is in characters. Only a field far over the limit is refused
/// here; the exact check comes later.
async fn read_text(
    field: Field<'_>,
    name: refusal::Field,
    limit: usize,
    unparsed: &UnparsedBytes,
) -> Result<String, Refusal> {
    let bytes = read_bytes(field, MAX_CHARACTER_BYTES * limit + WHITESPACE_BYTES, unparsed).await?;
    let bytes = bytes.ok_or(Refusal::TextTooLong { field: name, limit })?;
    String::from_utf8(bytes).map_err(|_invalid| Refusal::NotUtf8 { field: name })
}

/// Reads a short field that a program fills in, and that has one refusal for all its faults.
async fn read_code(
    field: Field<'_>,
    invalid: Refusal,
    unparsed: &UnparsedBytes,
) -> Result<String, Refusal> {
    let bytes = read_bytes(field, WHITESPACE_BYTES, unparsed).await?;
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).ok_or(invalid)
}

/// Returns `None` as soon as the field is longer than `limit` bytes.
async fn read_bytes(
    mut field: Field<'_>,
    limit: usize,
    unparsed: &UnparsedBytes,
) -> Result<Option<Vec<u8>>, Refusal> {
    let mut bytes = Vec::new();
    while let Some(part) = field.chunk().await.map_err(multipart_refusal)? {
        unparsed.clear();
        if bytes.len() + part.len() > limit {
            return Ok(None);
        }
        bytes.extend_from_slice(&part);
    }
    Ok(Some(bytes))
}

fn too_large(limit: u64) -> Refusal {
    decode::Error::FileTooLarge { limit }.into()
}
