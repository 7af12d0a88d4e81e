//! The wall's tables, as the schema itself describes them, so that a new table is backed up unasked.

use std::path::Path;

use anyhow::Result;

use crate::db::{Db, schema, sql};

/// What a restore derives again, or takes from the manifest.
const DERIVED: [&str; 7] = ["wall", "packs", "pyramid", "chunks", "redraws", "changes", "search"];
/// What means nothing once the processes and browsers of the moment are gone.
const TRANSIENT: [&str; 9] = [
    "leases",
    "nodes",
    "job_failures",
    "sessions",
    "familiar_browsers",
    "reviewers",
    "review_leases",
    "review_skips",
    "rate_limits",
];

/// Its names are leaked, once for each command, since only `'static` text may become SQL.
pub struct Table {
    pub name: &'static str,
    /// Without `padding`, which belongs to SQLite's pages and not to the wall.
    pub columns: Vec<&'static str>,
    /// The positions in `columns` of its primary key. A table of one row has none.
    pub key: Vec<usize>,
    /// Whether a `padding` column comes before its last.
    pub padded: bool,
    /// Whether the database gives out its ids.
    pub numbered: bool,
}

impl Table {
    pub fn is_kept(&self) -> bool {
        !DERIVED.contains(&self.name) && !TRANSIENT.contains(&self.name)
    }

    /// Which of its rows are kept.
    pub fn condition(&self) -> &'static str {
        match self.name {
            // The others are the blanks that erased text has left.
            "texts" => "texts.id = (SELECT p.text FROM pictures p WHERE p.id = texts.picture)",
            // The others are in their packs' tables of contents.
            "tiles" => "pack = 0",
            _ => "TRUE",
        }
    }
}

/// Asks a blank wall in memory. Its answer holds for both databases, and leaves out whatever
/// else the operator keeps in theirs.
pub async fn read() -> Result<Vec<Table>> {
    let blank = Db::sqlite(Path::new(":memory:")).await?;
    let mut tx = blank.write().await?;
    schema::create(&mut tx).await?;
    let names = sql("SELECT s.name, s.sql LIKE '%AUTOINCREMENT%' FROM sqlite_schema s
        JOIN pragma_table_list l ON l.name = s.name
        WHERE l.type IN ('table', 'virtual') AND s.name NOT LIKE 'sqlite%' ORDER BY s.name");
    let mut tables = Vec::new();
    for (name, numbered) in names.all::<(String, bool)>(&mut tx).await? {
        let query = sql("SELECT name, pk FROM pragma_table_info(?) ORDER BY cid").bind(&*name);
        let mut columns: Vec<(String, u8)> = query.all(&mut tx).await?;
        let padded = columns.extract_if(.., |(name, _)| name == "padding").count() > 0;
        let mut key: Vec<_> = (0..columns.len()).filter(|&index| columns[index].1 > 0).collect();
        key.sort_by_key(|&index| columns[index].1);
        let columns = columns.into_iter().map(|(name, _)| &*name.leak()).collect();
        tables.push(Table { name: name.leak(), columns, key, padded, numbered });
    }
    Ok(tables)
}
