//! Identifies a request's sender by keyed hashes. IP addresses themselves are never stored.

use std::net::IpAddr;

use anyhow::Result;
use ipnet::Ipv6Net;
use tilewall_base::{
    db::{self, BATCH, Db, Query, Tx, sql},
    secret,
};
use tilewall_shared::{
    api::{PictureId, moderation::Trace},
    refusal::Refusal,
};
use tilewall_wall::OpenWall;

#[derive(Clone, Copy, Debug)]
pub struct Sender {
    pub browser: i64,
    pub address: i64,
}

impl Sender {
    /// Hashes the address and browser id. Requests without an id count as one browser per address.
    pub fn new(wall: &OpenWall, address: IpAddr, browser: Option<&str>) -> Self {
        let address = address_key(wall, address);
        let browser = match browser {
            Some(id) => keyed_hash(wall, "browser", id.as_bytes()),
            None => keyed_hash(wall, "no browser", &address.to_be_bytes()),
        };
        Self { browser, address }
    }
}

pub(crate) fn keyed_hash(wall: &OpenWall, purpose: &str, value: &[u8]) -> i64 {
    let hash = secret::keyed(&wall.backend.identity.secret, purpose, value);
    i64::from_be_bytes(*hash.first_chunk().expect("a keyed hash is longer than a key"))
}

/// Hashes an IP address. IPv6 addresses are reduced to their /64, which is one subscriber.
pub fn address_key(wall: &OpenWall, address: IpAddr) -> i64 {
    match address.to_canonical() {
        IpAddr::V4(address) => keyed_hash(wall, "address", &address.octets()),
        IpAddr::V6(address) => {
            keyed_hash(wall, "address", &Ipv6Net::new_assert(address, 64).network().octets())
        }
    }
}

/// Records who uploaded the pictures. Call it in the transaction that stores them.
pub(crate) async fn record(tx: &mut Tx, uploads: Vec<(PictureId, Sender)>, now: i64) -> Result<()> {
    let row = |(id, sender): (PictureId, Sender)| {
        [id.into(), sender.browser.into(), sender.address.into(), now.into()]
    };
    db::insert(tx, "INSERT INTO uploaders", uploads.into_iter().map(row).collect()).await
}

/// Returns the hash of the browser or address that uploaded a picture.
pub(crate) async fn uploader_of(db: &Db, picture: PictureId, by: Trace) -> Result<i64> {
    let query = sql("SELECT browser, address FROM uploaders WHERE picture = ?").bind(picture);
    let (browser, address) = query.first(db).await?.ok_or(Refusal::NoUploader)?;
    Ok(if by == Trace::Browser { browser } else { address })
}

/// Starts a query on one browser's or address's uploads as `u`, joined to their pictures as `p`.
fn select_uploads(select: &'static str, by: Trace, target: i64) -> Query {
    let query = sql(select).push("FROM uploaders u JOIN pictures p ON p.id = u.picture WHERE");
    query.push(if by == Trace::Browser { "u.browser = ?" } else { "u.address = ?" }).bind(target)
}

/// Returns a page of a sender's uploads that are neither erased nor quarantined.
pub(crate) async fn uploads_page(
    db: &Db,
    by: Trace,
    target: i64,
    before: i64,
) -> Result<Vec<PictureId>> {
    let query = select_uploads("SELECT u.picture", by, target);
    let query = query.push("AND p.status NOT IN ('erased', 'quarantined') AND");
    query.page("u.picture", before).all(db).await
}

const IS_ACTIVE: &str = "AND p.status || '' IN ('pending', 'approved', 'placed')";

/// Counts a sender's pending, approved and placed uploads, and the browsers that sent them.
pub(crate) async fn count_active(db: &Db, by: Trace, target: i64) -> Result<(u64, u64)> {
    let query = select_uploads("SELECT COUNT(*), COUNT(DISTINCT u.browser)", by, target);
    query.push(IS_ACTIVE).one(db).await
}

/// Returns a sender's next pending, approved and placed uploads with ids above `after`.
pub(crate) async fn active_after(
    tx: &mut Tx,
    by: Trace,
    target: i64,
    after: u64,
    limit: usize,
) -> Result<Vec<PictureId>> {
    let query = select_uploads("SELECT u.picture", by, target).push(IS_ACTIVE);
    query.push("AND u.picture > ? ORDER BY u.picture LIMIT ?").bind(after).bind(limit).all(tx).await
}

/// Counts the pending pictures from an address, and their bytes.
pub(crate) async fn count_pending(db: &Db, address: i64) -> Result<(u64, u64)> {
    let select = "SELECT COUNT(*), CAST(COALESCE(SUM(p.queued_bytes), 0) AS BIGINT)";
    let query = select_uploads(select, Trace::Address, address)
        .push("AND u.picture >= (SELECT MIN(id) FROM pictures WHERE status = 'pending')");
    query.push("AND p.status || '' = 'pending'").one(db).await
}

/// Deletes one batch of the rows older than `seconds`. Returns whether more may remain.
pub(crate) async fn expire(db: &Db, seconds: u32) -> Result<bool> {
    // Picture ids increase over time, so the oldest rows come first.
    let query = sql("DELETE FROM uploaders WHERE created_at <= CERTAIN_MS / 1000 - ?
        AND picture IN (SELECT picture FROM uploaders ORDER BY picture LIMIT ?)");
    Ok(query.bind(seconds).bind(BATCH).run(db.writer()).await? == BATCH as u64)
}
