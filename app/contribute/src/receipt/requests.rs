//! The API requests that a receipt authorises.

use tilewall_app_logic::contribute::receipt::Receipt;
use tilewall_shared::api::Picture;

use crate::api::{self, ApiError};

/// Fetches the receipt's picture. A wrong secret is an error even if the picture is public.
pub async fn fetch_picture(receipt: &Receipt) -> Result<Picture, ApiError> {
    api::get(&format!("/api/receipts/{}", receipt.id)).bearer(&receipt.secret).json().await
}

pub fn rendition(receipt: &Receipt, picture: &Picture, side: u32) -> api::ApiRequest {
    api::get(&picture.rendition_path(side)).bearer(&receipt.secret)
}

/// Withdraws the picture. A picture that is already gone (410) counts as a success.
pub async fn withdraw(receipt: &Receipt) -> Result<(), ApiError> {
    match api::delete(&format!("/api/pictures/{}", receipt.id)).bearer(&receipt.secret).send().await
    {
        Err(error) if error.status != 410 => Err(error),
        _ => Ok(()),
    }
}

pub fn is_invalid_receipt(error: &ApiError) -> bool {
    matches!(error.body.code.as_str(), "wrong_receipt" | "unknown_token")
}
