//! Finds placed pictures that match a phrase or are similar to a given picture.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};
use moka::future::Cache;
use tilewall_base::{
    fair::{self, FairSemaphore},
    jobs::{
        Job,
        task::{cpu_count, run_blocking},
    },
    shared_error::SharedError,
};
use tilewall_shared::{api::PictureId, refusal::Refusal};
use tilewall_vision::{Phrase, SignIndex, SignIndexStamp};

use super::{embeddings, model, setup::Setup, sign_bits};
use crate::{
    OpenWall,
    pictures::{
        browse,
        page::{Page, PageRequest},
    },
};

/// The number of similar pictures returned. Results further down are barely similar.
const MAX_SIMILAR: usize = 30;
/// The most batches that a search copies into an outdated sign-bit file before using it as it is.
const MAX_CATCH_UP_BATCHES: usize = 8;

/// Cached phrase embeddings, 3 KB each. The key includes the epoch, which changes with the model.
static PHRASES: LazyLock<Cache<(i64, String), Arc<Phrase>>> = LazyLock::new(|| Cache::new(2000));
/// Cached results, up to 64 KB each. The key includes the sign-bit file's stamp, so any change to
/// the embeddings invalidates them.
static RANKINGS: LazyLock<Cache<(SignIndexStamp, ContentQuery), Ranking>> =
    LazyLock::new(|| Cache::new(250));
static SEARCH_PERMITS: LazyLock<FairSemaphore> =
    LazyLock::new(|| FairSemaphore::new("content", cpu_count().max(2) as u64));

/// Picture ids, best match first.
type Ranking = Arc<[PictureId]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ContentQuery {
    Phrase(String),
    /// Pictures similar to this placed picture.
    SimilarTo(PictureId),
}

impl ContentQuery {
    pub fn phrase(text: &str) -> Self {
        Self::Phrase(tilewall_vision::normalize_phrase(text))
    }
}

/// Returns one page of results, best match first. The cursor is an offset into the ranking.
/// `rate_limit` is awaited only on a cache miss, and may refuse the request.
pub async fn find(
    wall: &OpenWall,
    subject: ContentQuery,
    PageRequest { after, limit, until }: PageRequest,
    rate_limit: impl Future<Output = Result<()>>,
) -> Result<Page> {
    let setup = Setup::read(wall.db()).await?;
    ensure!(setup.enabled, Refusal::ContentSearchOff);
    let mut ranking = ranking(wall, &setup, subject, rate_limit).await?;
    if let Some(until) = until {
        let placed = browse::placed_by(wall.db(), &ranking, until).await?;
        ranking = ranking.iter().copied().filter(|id| placed.contains(id)).collect();
    }
    let offset = after.unwrap_or(0);
    let rest = ranking.get(offset as usize..).unwrap_or_default();
    // Filter by status, because an outdated sign-bit file may still list hidden pictures.
    let pictures =
        browse::public_by_ids(wall.db(), rest.iter().take(limit).copied().collect()).await?;
    Ok(Page {
        pictures,
        next: (rest.len() > limit).then(|| offset + limit as u64),
        total: Some(ranking.len()),
    })
}

async fn ranking(
    wall: &OpenWall,
    setup: &Setup,
    subject: ContentQuery,
    rate_limit: impl Future<Output = Result<()>>,
) -> Result<Ranking> {
    let file = open_current_signs(wall, setup).await?;
    let key = (file.stamp(), subject);
    if let Some(ranking) = RANKINGS.get(&key).await {
        return Ok(ranking);
    }
    rate_limit.await?;
    // Take the permit before joining a shared computation. Otherwise this request could end up
    // waiting in another client's queue.
    let _permit = SEARCH_PERMITS.acquire().await;
    let rank = async {
        anyhow::Ok(Ranking::from(match &key.1 {
            ContentQuery::Phrase(text) => {
                rank_by_phrase(wall, file, embed_phrase(wall, setup, text).await?).await?
            }
            ContentQuery::SimilarTo(picture) => rank_by_similarity(wall, file, *picture).await?,
        }))
    };
    Ok(fair::with_priority(RANKINGS.try_get_with_by_ref(&key, rank)).await.map_err(SharedError)?)
}

async fn open_current_signs(wall: &OpenWall, setup: &Setup) -> Result<SignIndex> {
    let open = || {
        let path = sign_bits::path(wall);
        run_blocking(move || SignIndex::open(&path))
    };
    let is_current =
        |stamp: SignIndexStamp| stamp.epoch == setup.epoch && stamp.change >= setup.last_change;
    if let Some(file) = open().await?.ok().filter(|file| is_current(file.stamp())) {
        return Ok(file);
    }
    for _ in 0..MAX_CATCH_UP_BATCHES {
        // The update holds the file's lock, which other clients wait for, so it must not be queued
        // as this client's work.
        if !fair::as_internal(sign_bits::SignBitsUpdater.run(wall)).await?.has_more() {
            break;
        }
    }
    Ok(open().await??)
}

async fn embed_phrase(wall: &OpenWall, setup: &Setup, text: &str) -> Result<Arc<Phrase>> {
    let read = async {
        let (loaded, text) = (model::wait_until_loaded(wall, setup).await?, text.to_owned());
        fair::compute(move || loaded.model.embed_text(&text).map(Arc::new)).await?
    };
    Ok(PHRASES.try_get_with((setup.epoch, text.to_owned()), read).await.map_err(SharedError)?)
}

async fn rank_by_phrase(
    wall: &OpenWall,
    file: SignIndex,
    phrase: Arc<Phrase>,
) -> Result<Vec<PictureId>> {
    let direction = phrase.embedding.clone();
    let candidates = fair::compute(move || file.candidates_for_query(direction.values())).await??;
    Ok(phrase.matches(embeddings::load(wall.db(), &sorted_ids(candidates)).await?))
}

async fn rank_by_similarity(
    wall: &OpenWall,
    file: SignIndex,
    picture: PictureId,
) -> Result<Vec<PictureId>> {
    let Some(vector) = embeddings::load(wall.db(), &[picture]).await?.remove(&picture) else {
        return Ok(Vec::new());
    };
    let (candidates, vector) =
        fair::compute(move || (file.candidates_near(&vector), vector)).await?;
    let mut others = embeddings::load(wall.db(), &sorted_ids(candidates?)).await?;
    others.remove(&picture);
    Ok(vector.rank(others).into_iter().take(MAX_SIMILAR).map(|(id, _)| id).collect())
}

/// Sorts the candidates, so that the database reads its pages sequentially.
fn sorted_ids(mut candidates: Vec<u64>) -> Vec<PictureId> {
    candidates.sort_unstable();
    candidates.into_iter().map(|id| PictureId(id as i64)).collect()
}
