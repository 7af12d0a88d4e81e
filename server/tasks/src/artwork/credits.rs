//! Writes the credits of a poster or film: a plain text list of its pictures' authors and licences.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufWriter, Write},
};

use anyhow::Result;
use indicatif::HumanCount;
use tilewall_base::progress::Progress;
use tilewall_shared::{api::Picture, grid::Rect};
use tilewall_wall::{
    OpenWall,
    pictures::{counters, scans},
};

/// The number of picture ids that one query scans.
const IDS_PER_QUERY: i64 = 20_000;

/// Writes one line for each picture in `region` that has an author or a link. The remaining
/// pictures are only counted, by licence.
pub(crate) async fn write(
    wall: &OpenWall,
    region: Rect,
    file: &File,
    progress: &dyn Progress,
) -> Result<()> {
    let mut credits =
        Credits::start(wall, "the column and row of its top-left tile on the wall", file)?;
    let last = counters::last_picture_id(wall.db()).await?;
    progress.stage("Credits", last as u64);
    for after in (0..last).step_by(IDS_PER_QUERY as usize) {
        let ids = after + 1..=after + IDS_PER_QUERY;
        for picture in scans::credited(wall.db(), &ids, region).await? {
            credits.add((picture.x.unwrap_or(0), picture.y.unwrap_or(0)), picture)?;
        }
        for (licence, count) in scans::count_uncredited(wall.db(), &ids, region).await? {
            credits.add_unnamed(licence, count);
        }
        progress.advance(IDS_PER_QUERY.min(last - after) as u64);
    }
    credits.finish()
}

/// Writes the same for a collage that shows `pictures` in rows of these lengths.
pub(crate) fn write_for_collage(
    wall: &OpenWall,
    pictures: Vec<Picture>,
    row_lengths: impl Iterator<Item = usize>,
    file: &File,
) -> Result<()> {
    let mut credits = Credits::start(
        wall,
        "its row from the top, and its place in that row from the left",
        file,
    )?;
    let positions = (1..)
        .zip(row_lengths)
        .flat_map(|(row, length)| (1..=length as u32).map(move |place| (row, place)));
    positions.zip(pictures).try_for_each(|(position, picture)| credits.add(position, picture))?;
    credits.finish()
}

struct Credits<'a> {
    out: BufWriter<&'a File>,
    /// The number of pictures without an author or a link, by licence.
    unnamed: BTreeMap<Option<String>, u64>,
}

impl<'a> Credits<'a> {
    /// Writes the heading. `position` says what the two numbers before each picture mean.
    fn start(wall: &OpenWall, position: &str, file: &'a File) -> Result<Self> {
        let mut out = BufWriter::new(file);
        writeln!(out, "Pictures from {}", one_line(&wall.settings().title))?;
        writeln!(out, "Each is given by {position}.\n")?;
        Ok(Self { out, unnamed: BTreeMap::new() })
    }

    fn add(&mut self, (first, second): (u32, u32), picture: Picture) -> Result<()> {
        let Picture { id, caption, author, link, licence, .. } = picture;
        if author.is_none() && link.is_none() {
            self.add_unnamed(licence, 1);
            return Ok(());
        }
        let title = caption.map_or(format!("Picture {id}"), |caption| format!("“{caption}”"));
        let by = author.map(|author| format!(" by {author}")).unwrap_or_default();
        let rest =
            String::from_iter([licence, link].into_iter().flatten().map(|it| format!(", {it}")));
        Ok(writeln!(self.out, "({first}, {second}) {}", one_line(&format!("{title}{by}{rest}")))?)
    }

    fn add_unnamed(&mut self, licence: Option<String>, count: u64) {
        *self.unnamed.entry(licence).or_default() += count;
    }

    fn finish(mut self) -> Result<()> {
        for (licence, count) in self.unnamed {
            let licence = licence.map_or("no licence stated".into(), |text| one_line(&text));
            writeln!(self.out, "With no author named, {licence}: {}", HumanCount(count))?;
        }
        Ok(self.out.flush()?)
    }
}

/// Collapses whitespace, so that a line break in a caption cannot forge another line of credits.
fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
