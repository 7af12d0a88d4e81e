//! Visitors' likes. A browser likes a picture once. Cookies cost nothing, so each address also has
//! only a few likes for each picture.

use anyhow::{Result, ensure};
use tilewall_shared::{
    api::{Likes, PictureId},
    refusal::{Counted, Refusal},
    status::Status,
};
use tilewall_wall::{
    OpenWall,
    likes::{self, Like},
    pictures::states,
};

use super::{
    admission, bans,
    limiter::{self, RateLimit},
    sender::{Sender, keyed_hash},
};

/// The bits that are kept of an address's hash. Thousands of addresses share each value, so it does
/// not identify one, yet two people who like the same picture rarely share it.
const ADDRESS_MASK: i64 = (1 << 20) - 1;

/// The likes that one address may give.
struct Allowance {
    per_picture: u64,
    burst: u32,
    hourly: u32,
}

const HOUSEHOLD: Allowance = Allowance { per_picture: 5, burst: 300, hourly: 600 };
/// For a private wall and for an exempt address, where a whole hall may share one address.
const VENUE: Allowance = Allowance { per_picture: 1000, burst: 10_000, hourly: 10_000 };

/// Returns a picture's likes, and whether the sender's is among them.
pub async fn read(wall: &OpenWall, sender: Sender, picture: PictureId) -> Result<Likes> {
    ensure!(wall.settings().likes, Refusal::LikesOff);
    let status = states::status(wall.db(), picture).await?;
    ensure!(status == Some(Status::Placed), Refusal::NoSuchPicture);
    likes::read(wall.db(), like_of(wall, sender, picture)).await
}

/// Likes a picture, or takes that back. Repeating either changes nothing.
pub async fn set(
    wall: &OpenWall,
    sender: Sender,
    picture: PictureId,
    liked: bool,
) -> Result<Likes> {
    let before = read(wall, sender, picture).await?;
    if before.liked == liked {
        return Ok(before);
    }
    // Taking a like back is never refused. It can happen only once for each like that was allowed.
    let limit = if liked { Some(admit(wall, sender).await?) } else { None };
    let like = like_of(wall, sender, picture);
    let mut tx = wall.db().write().await?;
    let locked = states::lock(&mut tx, &[picture]).await?.pop();
    locked.filter(|it| it.state.status == Status::Placed).ok_or(Refusal::NoSuchPicture)?;
    match limit {
        None => likes::remove(&mut tx, like).await?,
        Some(_) if likes::read(&mut tx, like).await?.liked => {}
        Some(limit) => {
            let given = likes::count_from_address(&mut tx, like).await?;
            ensure!(given < limit, Refusal::TooManyLikes { limit });
            likes::add(&mut tx, like).await?;
        }
    }
    let after = likes::read(&mut tx, like).await?;
    tx.commit().await.map(|()| after)
}

/// Checks bans and the rate limit. Returns how many likes the address may give to one picture.
async fn admit(wall: &OpenWall, sender: Sender) -> Result<u64> {
    bans::ensure_not_banned(wall.db(), sender).await?;
    let is_venue = wall.settings().is_private() || admission::is_exempt(wall.db(), sender).await?;
    let Allowance { per_picture, burst, hourly } = if is_venue { VENUE } else { HOUSEHOLD };
    let rate = RateLimit { counted: Counted::AddressLikes, owner: sender.address, burst, hourly };
    limiter::spend(wall, &[rate]).await?;
    Ok(per_picture)
}

fn like_of(wall: &OpenWall, sender: Sender, picture: PictureId) -> Like {
    let hash =
        |id: i64| keyed_hash(wall, "like", [id, picture.0].map(i64::to_be_bytes).as_flattened());
    Like { picture, browser: hash(sender.browser), address: hash(sender.address) & ADDRESS_MASK }
}
