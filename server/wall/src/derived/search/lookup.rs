//! Paginated queries on the text index.

use anyhow::Result;
use tilewall_base::db::{BATCH, Db, Query, sql};
use tilewall_shared::limits::MAX_COUNTED;

use super::{index::ERA_IDS, terms};
use crate::pictures::{
    browse, counters,
    page::{Page, PageRequest},
    text,
};

/// How many of the newest texts PostgreSQL scans before it falls back to the term index.
const RECENT_TEXTS: usize = 5000;

/// Finds public pictures whose caption or author contains every query word, newest text first.
pub async fn find(db: &Db, words: &str, page: PageRequest) -> Result<Page> {
    find_by_terms(db, &terms::query(words), page).await
}

/// Finds public pictures whose author is exactly `author`.
pub async fn by_author(db: &Db, author: &str, page: PageRequest) -> Result<Page> {
    find_by_terms(db, &[vec![terms::author_term(author)]], page).await
}

/// Finds pictures whose text has at least one term from each group. The cursor is a text id.
///
/// Only the first page is counted. A search with `until` examines a bounded number of matches, so a
/// page that is short, or even empty, may still have a next one.
async fn find_by_terms(
    db: &Db,
    groups: &[Vec<String>],
    PageRequest { after, limit, until }: PageRequest,
) -> Result<Page> {
    if groups.is_empty() {
        return Ok(Page::EMPTY);
    }
    let before = after.unwrap_or(u64::MAX);
    let count = if after.is_none() || until.is_some() { MAX_COUNTED } else { limit + 1 };
    let mut texts = if db.is_sqlite() {
        query_sqlite(db, groups, before, count).await?
    } else {
        query_postgres(db, groups, before, count).await?
    };
    let unexamined_after = texts.last().copied().filter(|_| texts.len() == count);
    if let Some(until) = until {
        for matches in std::mem::take(&mut texts).chunks(BATCH) {
            texts.extend(text::placed_by(db, matches, until).await?);
        }
    }
    let is_counted = after.is_none() && (unexamined_after.is_none() || texts.len() == MAX_COUNTED);
    let total = is_counted.then_some(texts.len());
    let next = if texts.len() > limit { Some(texts[limit - 1]) } else { unexamined_after };
    texts.truncate(limit);
    let ids = text::owners(db, texts).await?;
    Ok(Page { pictures: browse::public_by_ids(db, ids).await?, next, total })
}

async fn query_sqlite(
    db: &Db,
    groups: &[Vec<String>],
    before: u64,
    count: usize,
) -> Result<Vec<u64>> {
    let groups: Vec<_> = groups.iter().map(|group| format!("({})", group.join(" OR "))).collect();
    let query = sql(
        "SELECT rowid FROM search WHERE search MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ?",
    );
    query.bind(groups.join(" AND ")).bind(before).bind(count).all(db).await
}

/// PostgreSQL's term index is unordered and reads every match of a word. So this first scans the
/// newest rows, which is enough for a common word. Otherwise it queries the index for the newest 2
/// eras (see [`ERA_IDS`]), then 16, and only then for all.
async fn query_postgres(
    db: &Db,
    groups: &[Vec<String>],
    before: u64,
    count: usize,
) -> Result<Vec<u64>> {
    let any_of = |query: Query, group: &Vec<String>| {
        query.push("AND terms && (SELECT string_to_array(?, ' '))").bind(group.join(" "))
    };
    let recent = sql("SELECT text FROM
        (SELECT * FROM search WHERE text < ? ORDER BY text DESC LIMIT ?) AS newest WHERE TRUE");
    let recent = groups.iter().fold(recent.bind(before).bind(RECENT_TEXTS), any_of);
    let mut texts: Vec<u64> =
        recent.push("ORDER BY text DESC LIMIT ?").bind(count).all_by_index(db).await?;
    if texts.len() == count {
        return Ok(texts);
    }
    let last = counters::last_text_id(db).await?;
    let newest = last.min(before) / ERA_IDS;
    for span in [2, 16, u64::MAX] {
        let oldest = (newest + 1).saturating_sub(span);
        let eras = (oldest > 0).then(|| (oldest..=newest).map(|era| era.to_string()).collect());
        let hits = sql("WITH hits AS MATERIALIZED (SELECT text FROM search WHERE TRUE");
        let hits = groups.iter().chain(&eras).fold(hits, any_of);
        let hits = hits.push(") SELECT text FROM hits WHERE text < ? ORDER BY text DESC LIMIT ?");
        texts = hits.bind(before).bind(count).all_by_index(db).await?;
        if texts.len() == count || oldest == 0 {
            break;
        }
    }
    Ok(texts)
}
