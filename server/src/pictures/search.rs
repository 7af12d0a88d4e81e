//! Search over captions and authors.
//!
//! Text is cut into terms here, so that both databases find the same pictures, Chinese words
//! included. The index holds only hashes of the terms, so it keeps no words of erased text.

use std::collections::BTreeSet;

use anyhow::Result;
use sha2::{Digest, Sha256};
use tilewall_shared::api::Picture;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{Record, select, text::Text};
use crate::db::{self, BATCH, Db, Tx, Value, sql};

const RESULTS: u32 = 30;
/// A longer query is cut short, which can only find more.
const QUERY_TERMS: usize = 16;

/// The public pictures whose caption or author has every word of the query, newest first.
pub async fn find(db: &Db, query: &str) -> Result<Vec<Picture>> {
    let terms: Vec<_> = terms(query).into_iter().take(QUERY_TERMS).collect();
    if terms.is_empty() {
        return Ok(Vec::new());
    }
    let hits = if db.is_sqlite() {
        "WHERE p.id IN (SELECT h.id FROM search s CROSS JOIN texts x CROSS JOIN pictures h
            WHERE s.search MATCH ? AND x.id = s.rowid AND h.id = x.picture AND h.status = 'placed'
            ORDER BY s.rowid DESC LIMIT ?)"
    } else {
        // The index has no order, and reads all of a word's hits. So the newest rows answer for a
        // common word, and the index only for a rare one. Apart, neither lets the planner walk the table.
        "WHERE p.id IN (WITH wanted AS (SELECT string_to_array(?, ' ') AS terms, ? AS results),
            newest AS MATERIALIZED (SELECT * FROM search ORDER BY text DESC LIMIT 5000),
            recent AS MATERIALIZED (SELECT text FROM newest n WHERE terms @> (SELECT terms FROM wanted)
                AND (SELECT h.status FROM texts x JOIN pictures h ON h.id = x.picture WHERE x.id = n.text) = 'placed'
                LIMIT (SELECT results FROM wanted)),
            anywhere AS MATERIALIZED (SELECT text FROM search WHERE terms @> (SELECT terms FROM wanted)
                AND (SELECT COUNT(*) FROM recent) < (SELECT results FROM wanted)),
            s AS (SELECT text FROM recent UNION (SELECT text FROM anywhere ORDER BY text DESC LIMIT 5000) ORDER BY text DESC)
            SELECT h.id FROM s JOIN texts x ON x.id = s.text JOIN pictures h ON h.id = x.picture
            WHERE h.status || '' = 'placed' ORDER BY s.text DESC LIMIT (SELECT results FROM wanted))"
    };
    let query = select().push(hits).bind(terms.join(" ")).bind(RESULTS).push("ORDER BY p.id DESC");
    Ok(query.all(db).await?.into_iter().map(Record::public).collect())
}

/// Indexes texts, each given with its id.
pub async fn add(tx: &mut Tx, texts: &[(i64, &Text)]) -> Result<()> {
    let rows: Vec<[Value; 2]> =
        texts.iter().map(|(id, text)| [(*id).into(), document(text).into()]).collect();
    if tx.is_sqlite() {
        return db::insert(tx, "INSERT INTO search (rowid, terms)", rows).await;
    }
    for rows in rows.chunks(BATCH) {
        let query = sql("INSERT INTO search SELECT id, string_to_array(terms, ' ') FROM (");
        query.values(rows.iter().cloned()).push(") AS v (id, terms)").run(&mut *tx).await?;
    }
    Ok(())
}

pub(super) async fn remove(tx: &mut Tx, id: i64, text: &Text) -> Result<()> {
    let query = if tx.is_sqlite() {
        sql("INSERT INTO search (search, rowid, terms) VALUES ('delete', ?, ?)")
            .bind(id)
            .bind(document(text))
    } else {
        sql("DELETE FROM search WHERE text = ?").bind(id)
    };
    query.run(tx).await.map(drop)
}

fn document(text: &Text) -> String {
    let all: BTreeSet<_> = [&text.caption, &text.author]
        .into_iter()
        .flatten()
        .flat_map(|field| terms(field))
        .collect();
    Vec::from_iter(all).join(" ")
}

/// Words; and, of scripts that put no spaces between words, each character and each pair.
fn terms(text: &str) -> BTreeSet<String> {
    let mut terms = BTreeSet::new();
    let mut add = |term: &str| {
        if !term.is_empty() {
            terms.insert(
                Sha256::digest(term)[..10]
                    .iter()
                    .map(|byte| char::from(b'a' + byte % 26))
                    .collect(),
            );
        }
    };
    let (mut word, mut before) = (String::new(), None);
    // Going through upper case folds more than lower case alone does: ß and ss, ς and σ.
    for character in text.nfkc().flat_map(char::to_uppercase).flat_map(char::to_lowercase) {
        let unspaced = is_unspaced(character);
        if !unspaced
            && (character.is_alphanumeric() || !word.is_empty() && is_combining_mark(character))
        {
            word.push(character);
        } else {
            add(&word);
            word.clear();
        }
        if unspaced || is_pictograph(character) {
            add(&character.to_string());
        }
        if unspaced && let Some(before) = before {
            add(&String::from_iter([before, character]));
        }
        before = unspaced.then_some(character);
    }
    add(&word);
    terms
}

/// Thai and Lao, kana, Chinese characters and Hangul.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{3ffff}')
}

fn is_pictograph(character: char) -> bool {
    matches!(character, '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}')
}
