//! Caption, author and link: checked, stored, and destroyed without a trace.

use anyhow::Result;
use tilewall_shared::{api::PictureId, limits::Limits};

use super::search;
use crate::{
    db::{self, FromRow, Row, Tx, sql},
    refusal::Refusal,
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    pub caption: Option<String>,
    pub author: Option<String>,
    pub link: Option<String>,
}

impl FromRow for Text {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self { caption: row.take()?, author: row.take()?, link: row.take()? })
    }
}

impl Text {
    /// Trims each field, drops the empty ones, and refuses what is past the limits.
    pub fn checked(self, limits: &Limits) -> Result<Self, Refusal> {
        let link = field("link", self.link, limits.link)?;
        let is_web = |link: &str| {
            let lower = link.to_ascii_lowercase();
            (lower.starts_with("http://") || lower.starts_with("https://"))
                && !link.contains(['\n', '\t'])
                && url::Url::parse(link).is_ok()
        };
        if !link.as_deref().is_none_or(is_web) {
            return Err(Refusal::new(
                422,
                "bad_link",
                "The link must be a web address that starts with http:// or https://.",
            ));
        }
        Ok(Self {
            caption: field("caption", self.caption, limits.caption)?,
            author: field("author", self.author, limits.author)?,
            link,
        })
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// One field of a user's text, trimmed, or `None` if it is empty.
pub fn field(name: &str, text: Option<String>, limit: usize) -> Result<Option<String>, Refusal> {
    // Browsers send every line break in a form as two characters.
    let text = text.unwrap_or_default().trim().replace("\r\n", "\n");
    let length = text.chars().count();
    if length > limit {
        let message = format!("The {name} has {length} characters, and the limit is {limit}.");
        return Err(Refusal::new(422, "text_too_long", message));
    }
    if text.contains('\0') {
        return Err(Refusal::new(
            422,
            "bad_text",
            format!("The {name} holds a NUL character, which is not text."),
        ));
    }
    Ok(Some(text).filter(|text| !text.is_empty()))
}

/// Stores and indexes the texts, and returns the id of each that is not empty.
pub async fn append(tx: &mut Tx, texts: &[(PictureId, &Text)]) -> Result<Vec<Option<i64>>> {
    let count = texts.iter().filter(|(_, text)| !text.is_empty()).count();
    if count == 0 {
        return Ok(vec![None; texts.len()]);
    }
    let reserve =
        sql("UPDATE counters SET last_text = last_text + ? RETURNING last_text").bind(count);
    let mut id = reserve.one::<i64>(&mut *tx).await? - count as i64;
    let (mut ids, mut rows, mut indexed) = (Vec::new(), Vec::new(), Vec::new());
    for &(picture, text) in texts {
        if text.is_empty() {
            ids.push(None);
            continue;
        }
        id += 1;
        ids.push(Some(id));
        rows.push([
            id.into(),
            picture.into(),
            text.caption.as_deref().into(),
            text.author.as_deref().into(),
            text.link.as_deref().into(),
        ]);
        indexed.push((id, text));
    }
    db::insert(tx, "INSERT INTO texts", rows).await?;
    search::add(tx, &indexed).await?;
    Ok(ids)
}

/// Destroys a picture's text, and returns what it was. The caller has locked the picture.
pub async fn destroy(tx: &mut Tx, picture: PictureId) -> Result<Text> {
    let query = sql(
        "SELECT t.id, t.caption, t.author, t.link FROM pictures p JOIN texts t ON t.id = p.text WHERE p.id = ?",
    );
    let Some((id, text)) = query.bind(picture).first::<(i64, Text)>(&mut *tx).await? else {
        return Ok(Text::default());
    };
    search::remove(tx, id, &text).await?;
    // A row of the same length is written over the old one; a shorter one would be put elsewhere.
    let blank = |field: &Option<String>| field.as_ref().map(|field| " ".repeat(field.len()));
    let query = sql("UPDATE texts SET caption = ?, author = ?, link = ? WHERE id = ?");
    query
        .bind(blank(&text.caption))
        .bind(blank(&text.author))
        .bind(blank(&text.link))
        .bind(id)
        .run(&mut *tx)
        .await?;
    sql("UPDATE pictures SET text = NULL WHERE id = ?").bind(picture).run(tx).await?;
    Ok(text)
}

/// Replaces a picture's text by what `change` makes of it, and destroys the old.
pub async fn edit(
    tx: &mut Tx,
    picture: PictureId,
    change: impl FnOnce(Text) -> Text,
) -> Result<()> {
    sql("SELECT id FROM pictures WHERE id = ? FOR UPDATE").bind(picture).run(&mut *tx).await?;
    let text = change(destroy(tx, picture).await?);
    let id = append(tx, &[(picture, &text)]).await?[0];
    sql("UPDATE pictures SET text = ? WHERE id = ?").bind(id).bind(picture).run(tx).await.map(drop)
}
