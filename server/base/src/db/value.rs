//! The four kinds of value in the schema, and their Rust types. Booleans are stored as 0 and 1.

use anyhow::{Context, Result, anyhow};
use serde::{Serialize, de::DeserializeOwned};
use tilewall_pixels::{Fingerprints, Sketches};
use tilewall_shared::{
    api::{
        AccountId, BanId, BlocklistId, EntryId, ExemptionId, ImportId, InvitationId, OperationId,
        PictureId, PrintId, ReportId,
        moderation::{LogKind, OperationState, ReportReason},
    },
    grid::Size,
    status::Status,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Null,
    Int(i64),
    Text(String),
    Blob(Vec<u8>),
}

pub trait FromValue: Sized {
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! convert {
    ($($type:ty: $kind:ident, $to:expr, $from:expr;)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$kind($to(value))
            }
        }

        impl FromValue for $type {
            fn from_value(value: Value) -> Option<Self> {
                let Value::$kind(inner) = value else { return None };
                $from(inner)
            }
        }
    )*};
}

convert! {
    i64: Int, i64::from, Some;
    u8: Int, i64::from, |n| u8::try_from(n).ok();
    u16: Int, i64::from, |n| u16::try_from(n).ok();
    u32: Int, i64::from, |n| u32::try_from(n).ok();
    u64: Int, |n| i64::try_from(n).unwrap_or(i64::MAX), |n| u64::try_from(n).ok();
    usize: Int, |n| i64::try_from(n).unwrap_or(i64::MAX), |n| usize::try_from(n).ok();
    bool: Int, i64::from, |n| Some(n != 0);
    String: Text, String::from, Some;
    Status: Text, |status: Status| status.name().into(), |name| Status::ALL.into_iter().find(|status| status.name() == name);
    LogKind: Text, to_name, from_name;
    OperationState: Text, to_name, from_name;
    ReportReason: Text, to_name, from_name;
    Vec<u8>: Blob, Vec::from, Some;
    Sketches: Blob, |sketches: Sketches| sketches.to_bytes(), |bytes: Vec<u8>| Sketches::from_bytes(&bytes);
    Fingerprints: Blob, |all: Fingerprints| all.to_bytes(), |bytes: Vec<u8>| Fingerprints::from_bytes(&bytes);
}

/// Returns the name that the API gives an enum's variant, which is also how the variant is stored.
pub fn to_name(value: impl Serialize) -> String {
    serde_json::to_value(value)
        .and_then(serde_json::from_value)
        .expect("its values are plain names")
}

pub fn from_name<T: DeserializeOwned>(name: String) -> Option<T> {
    serde_json::from_value(name.into()).ok()
}

/// Implements the conversions to and from [`Value`] for id types that wrap an `i64`.
#[macro_export]
macro_rules! ids {
    ($($type:ident),*) => {$(
        impl From<$type> for $crate::db::Value {
            fn from(id: $type) -> Self {
                Self::Int(id.0)
            }
        }

        impl $crate::db::FromValue for $type {
            fn from_value(value: $crate::db::Value) -> Option<Self> {
                $crate::db::FromValue::from_value(value).map(Self)
            }
        }
    )*};
}

ids!(
    PictureId,
    EntryId,
    AccountId,
    InvitationId,
    BanId,
    BlocklistId,
    ExemptionId,
    ReportId,
    ImportId,
    OperationId,
    PrintId
);

/// Declares structs whose fields are a query's columns, in order. A field may be a row itself.
#[macro_export]
macro_rules! rows {
    ($(
        $(#[$meta:meta])*
        $visibility:vis struct $type:ident {
            $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $field_type:ty),* $(,)?
        }
    )*) => {$(
        $(#[$meta])*
        $visibility struct $type {
            $($(#[$field_meta])* $field_visibility $field: $field_type),*
        }

        $crate::db::from_row!($type { $($field),* });
    )*};
}

/// Implements [`FromRow`] for a struct declared elsewhere, given its fields in column order.
#[macro_export]
macro_rules! from_row {
    ($type:ident { $($field:ident),* }) => {
        impl $crate::db::FromRow for $type {
            fn from_row(row: &mut $crate::db::Row) -> anyhow::Result<Self> {
                Ok(Self { $($field: $crate::db::FromRow::from_row(row)?),* })
            }
        }
    };
}

/// A size is read from two columns: the width and the height.
impl FromRow for Size {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self::new(row.take()?, row.take()?))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<&[u8]> for Value {
    fn from(bytes: &[u8]) -> Self {
        Self::Blob(bytes.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Option<Self> {
        if value == Value::Null { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// A result row, whose columns are taken from left to right.
pub struct Row(pub(super) std::vec::IntoIter<Value>);

impl Row {
    pub fn take<T: FromValue>(&mut self) -> Result<T> {
        let value = self.0.next().context("a query has too few columns")?;
        T::from_value(value)
            .ok_or_else(|| anyhow!("a column does not hold a {}", std::any::type_name::<T>()))
    }
}

pub trait FromRow: Sized {
    fn from_row(row: &mut Row) -> Result<Self>;
}

impl<T: FromValue> FromRow for T {
    fn from_row(row: &mut Row) -> Result<Self> {
        row.take()
    }
}

/// Reads all remaining columns, of any type.
impl FromRow for Vec<Value> {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(row.0.by_ref().collect())
    }
}

macro_rules! tuples {
    ($(($($name:ident)*))*) => {$(
        impl<$($name: FromRow),*> FromRow for ($($name,)*) {
            fn from_row(row: &mut Row) -> Result<Self> {
                Ok(($($name::from_row(row)?,)*))
            }
        }
    )*};
}

tuples!((A B) (A B C) (A B C D) (A B C D E) (A B C D E F) (A B C D E F G) (A B C D E F G H));
