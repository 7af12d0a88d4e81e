//! Likes, and their totals for each period. Whoever changes a picture's likes holds its lock.

mod ageing;
pub mod ranking;

use anyhow::Result;
use tilewall_base::db::{BATCH, Executor, Tx, sql};
use tilewall_shared::api::{Likes, Period, PictureId};

pub use self::ageing::LikeAgeing;

/// One browser's like of one picture.
#[derive(Clone, Copy)]
pub struct Like {
    pub picture: PictureId,
    /// A hash of the browser and the picture.
    pub browser: i64,
    /// A hash of the address and the picture.
    pub address: i64,
}

/// Returns the picture's total, and whether it includes `like`.
pub async fn read<'a>(on: impl Into<Executor<'a>>, like: Like) -> Result<Likes> {
    let query = sql("SELECT (SELECT likes FROM popularity WHERE picture = ? AND period = ?),
        EXISTS (SELECT 1 FROM likes WHERE picture = ? AND browser = ?)");
    let query = query.bind(like.picture).bind(Period::Ever as u8).bind(like.picture);
    let (likes, liked): (Option<u64>, bool) = query.bind(like.browser).one(on).await?;
    Ok(Likes { likes: likes.unwrap_or_default(), liked })
}

/// Counts the picture's likes that came from the same address as `like`.
pub async fn count_from_address<'a>(on: impl Into<Executor<'a>>, like: Like) -> Result<u64> {
    let query = sql("SELECT COUNT(*) FROM likes WHERE picture = ? AND address = ?");
    query.bind(like.picture).bind(like.address).one(on).await
}

/// Stores a like, which must be new, of a picture that is on the wall.
pub async fn add(tx: &mut Tx, like: Like) -> Result<()> {
    let query = sql("INSERT INTO likes VALUES (?, ?, ?, NOW_MS / 1000, ?)").bind(like.picture);
    query.bind(like.browser).bind(like.address).bind(Period::Today as u8).run(&mut *tx).await?;
    let row = |period| [like.picture.into(), (period as u8).into(), 1u8.into(), true.into()];
    let query = sql("INSERT INTO popularity").values(Period::ALL.map(row));
    let query =
        query.push("ON CONFLICT (picture, period) DO UPDATE SET likes = popularity.likes + 1");
    query.run(tx).await.map(drop)
}

/// Takes a like back, if it exists.
pub async fn remove(tx: &mut Tx, like: Like) -> Result<()> {
    let query = sql("DELETE FROM likes WHERE picture = ? AND browser = ? RETURNING period");
    let shortest: Option<u8> = query.bind(like.picture).bind(like.browser).first(&mut *tx).await?;
    let counted = |period: &Period| shortest.is_some_and(|shortest| *period as u8 >= shortest);
    for period in Period::ALL.into_iter().filter(counted) {
        subtract(tx, like.picture, period, 1).await?;
    }
    Ok(())
}

async fn subtract(tx: &mut Tx, picture: PictureId, period: Period, likes: u64) -> Result<()> {
    for statement in [
        "DELETE FROM popularity WHERE likes <= ? AND picture = ? AND period = ?",
        "UPDATE popularity SET likes = likes - ? WHERE picture = ? AND period = ?",
    ] {
        sql(statement).bind(likes).bind(picture).bind(period as u8).run(&mut *tx).await?;
    }
    Ok(())
}

/// Takes pictures out of the rankings, or puts them back. Their likes are kept either way.
pub(crate) async fn set_shown(tx: &mut Tx, pictures: &[PictureId], shown: bool) -> Result<()> {
    for pictures in pictures.chunks(BATCH) {
        let query = sql("UPDATE popularity SET shown = ? WHERE picture IN").bind(shown);
        query.list(pictures.iter().copied()).run(&mut *tx).await?;
    }
    Ok(())
}

pub(crate) async fn erase(tx: &mut Tx, pictures: &[PictureId]) -> Result<()> {
    for statement in
        ["DELETE FROM likes WHERE picture IN", "DELETE FROM popularity WHERE picture IN"]
    {
        sql(statement).list(pictures.iter().copied()).run(&mut *tx).await?;
    }
    Ok(())
}
