//! Lists an export's pictures in the order of placement, for the viewer's gallery.
//!
//! `order/N.json` has the time, id, column and row of [`PICTURES_PER_ORDER_FILE`] pictures, oldest
//! first. `order/starts.json` has the time of each file's first picture.

use anyhow::Result;
use tilewall_base::db::{BATCH, Db};
use tilewall_shared::{api::PictureId, export::PICTURES_PER_ORDER_FILE};
use tilewall_wall::pictures::scans;

use super::{ExportFolder, selection::PictureSelection};

pub(crate) async fn write(
    db: &Db,
    selection: &PictureSelection,
    output: &ExportFolder,
) -> Result<()> {
    output.reset_folder("order")?;
    let (mut starts, mut unwritten, mut after) = (Vec::new(), Vec::new(), (i64::MIN, PictureId(0)));
    loop {
        let page = scans::in_placement_order(db, after, BATCH).await?;
        let last = page.last().map(|(key, _)| *key);
        let selected = page.into_iter().filter(|((_, id), _)| selection.ids.contains(*id));
        unwritten
            .extend(selected.map(|((placed_at, id), place)| (placed_at, id, place.x, place.y)));
        while unwritten.len() >= if last.is_some() { PICTURES_PER_ORDER_FILE } else { 1 } {
            let file =
                Vec::from_iter(unwritten.drain(..unwritten.len().min(PICTURES_PER_ORDER_FILE)));
            output.write_json(&format!("order/{}.json", starts.len()), &file)?;
            starts.push(file[0].0);
        }
        let Some(last) = last else { return output.write_json("order/starts.json", &starts) };
        after = last;
    }
}
