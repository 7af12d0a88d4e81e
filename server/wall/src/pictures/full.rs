//! The `full_pictures` table, which describes each full picture. `packs::full` stores its files.

use anyhow::Result;
use tilewall_base::db::{self, Db, FromRow, Query, Row, Tx, sql};
use tilewall_pixels::EncodedFull;
use tilewall_shared::{api::PictureId, full::FullPicture, taken::TakenAt};

/// The columns that a [`StoredFull`] is read from, if the table has the alias `f`.
pub(super) const COLUMNS: &str = "f.width, f.height, f.animated, f.lossless, f.window_x, f.window_y, f.window_width, f.window_height";

/// A picture's full picture, or `None` if an outer join found no row.
pub(super) struct StoredFull(pub Option<FullPicture>);

impl FromRow for StoredFull {
    fn from_row(row: &mut Row) -> Result<Self> {
        let mut columns = [None::<i64>; 8];
        for column in &mut columns {
            *column = row.take()?;
        }
        let [width, height, animated, lossless, window @ ..] =
            columns.map(Option::unwrap_or_default);
        Ok(Self(columns[0].map(|_| FullPicture {
            width: width as u32,
            height: height as u32,
            animated: animated != 0,
            lossless: lossless != 0,
            window: window.map(|side| side as i32),
        })))
    }
}

pub(super) async fn insert(tx: &mut Tx, pictures: Vec<(PictureId, FullSummary)>) -> Result<()> {
    let row = |(id, FullSummary { description, bytes, taken }): (PictureId, FullSummary)| {
        let FullPicture { width, height, animated, lossless, window } = description;
        let [x, y, across, down] = window.map(|side| i64::from(side).into());
        [
            id.into(),
            width.into(),
            height.into(),
            animated.into(),
            lossless.into(),
            x,
            y,
            across,
            down,
            bytes.into(),
            taken.map(|taken| taken.0).into(),
        ]
    };
    db::insert(tx, "INSERT INTO full_pictures", pictures.into_iter().map(row).collect()).await
}

/// What the database records about a new full picture.
#[derive(Clone, Copy)]
pub struct FullSummary {
    pub description: FullPicture,
    pub bytes: u64,
    pub taken: Option<TakenAt>,
}

impl From<&EncodedFull> for FullSummary {
    fn from(full: &EncodedFull) -> Self {
        Self { description: full.description, bytes: full.bytes(), taken: full.taken }
    }
}

/// Returns the full pictures of those among up to [`db::BATCH`] pictures that have one.
pub(crate) async fn get_many(db: &Db, ids: &[PictureId]) -> Result<Vec<(PictureId, FullPicture)>> {
    fetch(db, select().push("WHERE f.picture IN").list(ids.iter().copied())).await
}

/// Returns the next [`db::BATCH`] full pictures with ids above `after`, whatever their status.
pub async fn page(db: &Db, after: PictureId) -> Result<Vec<(PictureId, FullPicture)>> {
    fetch(
        db,
        select().push("WHERE f.picture > ? ORDER BY f.picture LIMIT ?").bind(after).bind(db::BATCH),
    )
    .await
}

/// Returns when a picture was taken, if it has a full picture and its file said so.
pub async fn taken(db: &Db, id: PictureId) -> Result<Option<TakenAt>> {
    let query = sql("SELECT taken FROM full_pictures WHERE picture = ?").bind(id);
    Ok(query.first::<Option<u64>>(db).await?.flatten().map(TakenAt))
}

fn select() -> Query {
    sql("SELECT f.picture,").push(COLUMNS).push("FROM full_pictures f")
}

async fn fetch(db: &Db, query: Query) -> Result<Vec<(PictureId, FullPicture)>> {
    let rows: Vec<(PictureId, StoredFull)> = query.all(db).await?;
    Ok(rows.into_iter().filter_map(|(id, full)| Some((id, full.0?))).collect())
}

/// Deletes the rows of up to [`db::BATCH`] pictures, and returns the pictures that had one.
pub(crate) async fn erase(tx: &mut Tx, ids: &[PictureId]) -> Result<Vec<PictureId>> {
    let query = sql("DELETE FROM full_pictures WHERE picture IN").list(ids.iter().copied());
    query.push("RETURNING picture").all(tx).await
}

pub async fn any(db: &Db) -> Result<bool> {
    sql("SELECT EXISTS (SELECT 1 FROM full_pictures)").one(db).await
}
