//! Words of the moderator panel.

texts! {
    TITLE = "Moderate", "审核";
}
