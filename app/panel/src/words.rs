//! The messages of `panel.ftl`, and the labels of API values.

use tilewall_shared::{
    api::moderation::LogKind,
    settings::{Key, SettingRule},
    status::Status,
};

tilewall_app_common::messages!(panel);

pub const USUAL_REASONS: [Text; 6] =
    [AGAINST_RULES, ADVERTISING, EXPLICIT, HATEFUL, NOT_THEIRS, DUPLICATE];

pub fn status(status: Status) -> Text {
    match status {
        Status::Pending => STATUS_PENDING,
        Status::Approved => STATUS_APPROVED,
        Status::Placed => STATUS_PLACED,
        Status::Rejected => STATUS_REJECTED,
        Status::Removed => STATUS_REMOVED,
        Status::Quarantined => STATUS_QUARANTINED,
        Status::Erased => STATUS_ERASED,
    }
}

/// Defines the labels and the list of kinds together, so that the compiler finds a missing kind.
macro_rules! log_kinds {
    ($($kind:ident => $label:ident,)*) => {
        pub const LOG_KINDS: &[LogKind] = &[$(LogKind::$kind),*];

        pub fn log_kind(kind: LogKind) -> Text {
            match kind {
                $(LogKind::$kind => $label,)*
            }
        }
    };
}

log_kinds! {
    Approve => LOG_APPROVE,
    Reject => LOG_REJECT,
    RejectBlock => LOG_REJECT_BLOCK,
    Remove => LOG_REMOVE,
    RemoveBlock => LOG_REMOVE_BLOCK,
    Quarantine => LOG_QUARANTINE,
    Erase => LOG_ERASE,
    Undo => LOG_UNDO,
    Revert => LOG_REVERT,
    RollBack => LOG_ROLL_BACK,
    HoldBack => LOG_HOLD_BACK,
    NoPlace => LOG_NO_PLACE,
    Pin => LOG_PIN,
    Feature => LOG_FEATURE,
    Unfeature => LOG_UNFEATURE,
    Keep => LOG_KEEP,
    Strip => LOG_STRIP,
    Correct => LOG_CORRECT,
    Dismiss => LOG_DISMISS,
    LiftBlock => LOG_LIFT_BLOCK,
    BanBrowser => LOG_BAN_BROWSER,
    BanAddress => LOG_BAN_ADDRESS,
    LiftBan => LOG_LIFT_BAN,
    Pause => LOG_PAUSE,
    Resume => LOG_RESUME,
    Exempt => LOG_EXEMPT,
    EndExemption => LOG_END_EXEMPTION,
    InviteAdmin => LOG_INVITE_ADMIN,
    InviteModerator => LOG_INVITE_MODERATOR,
    AddAdmin => LOG_ADD_ADMIN,
    AddModerator => LOG_ADD_MODERATOR,
    AddUploadToken => LOG_ADD_UPLOAD_TOKEN,
    ChangeRole => LOG_CHANGE_ROLE,
    RemoveAccount => LOG_REMOVE_ACCOUNT,
    Password => LOG_PASSWORD,
    MakeResetLink => LOG_MAKE_RESET_LINK,
    UseResetLink => LOG_USE_RESET_LINK,
    Settings => LOG_SETTINGS,
    ContentSearchOn => LOG_CONTENT_SEARCH_ON,
    ContentSearchOff => LOG_CONTENT_SEARCH_OFF,
    Import => LOG_IMPORT,
    RemoveImport => LOG_REMOVE_IMPORT,
}

/// Returns a setting's label, and its hint if it has one.
pub fn setting(key: Key) -> (Text, Option<Text>) {
    match key {
        Key::Kind => (SETTING_KIND, None),
        Key::Access => (SETTING_ACCESS, None),
        Key::Review => (SETTING_REVIEW, None),
        Key::Cell => (SETTING_CELL, Some(SETTING_CELL_HINT)),
        Key::CellFit => (SETTING_CELL_FIT, Some(SETTING_CELL_FIT_HINT)),
        Key::Downloads => (SETTING_DOWNLOADS, Some(SETTING_DOWNLOADS_HINT)),
        Key::Title => (SETTING_TITLE, None),
        Key::Description => (SETTING_DESCRIPTION, Some(SETTING_DESCRIPTION_HINT)),
        Key::Accent => (SETTING_ACCENT, Some(SETTING_ACCENT_HINT)),
        Key::Background => (SETTING_BACKGROUND, Some(SETTING_BACKGROUND_HINT)),
        Key::Languages => (SETTING_LANGUAGES, None),
        Key::DefaultSide => (SETTING_DEFAULT_SIDE, Some(SETTING_DEFAULT_SIDE_HINT)),
        Key::MaxSide => (SETTING_MAX_SIDE, None),
        Key::AskCaption => (SETTING_ASK_CAPTION, None),
        Key::AskAuthor => (SETTING_ASK_AUTHOR, None),
        Key::AskLink => (SETTING_ASK_LINK, None),
        Key::Licence => (SETTING_LICENCE, Some(SETTING_LICENCE_HINT)),
        Key::Rules => (SETTING_RULES, Some(SETTING_RULES_HINT)),
        Key::Closed => (SETTING_CLOSED, Some(SETTING_CLOSED_HINT)),
        Key::KeepPixels => (SETTING_KEEP_PIXELS, Some(SETTING_KEEP_PIXELS_HINT)),
        Key::Animations => (SETTING_ANIMATIONS, Some(SETTING_ANIMATIONS_HINT)),
        Key::Contact => (SETTING_CONTACT, Some(SETTING_CONTACT_HINT)),
        Key::About => (SETTING_ABOUT, None),
        Key::Privacy => (SETTING_PRIVACY, Some(SETTING_PRIVACY_HINT)),
        Key::Imprint => (SETTING_IMPRINT, None),
        Key::WebhookUrl => (SETTING_WEBHOOK_URL, Some(SETTING_WEBHOOK_URL_HINT)),
        Key::WatchFor => (SETTING_WATCH_FOR, Some(SETTING_WATCH_FOR_HINT)),
        Key::FlagWords => (SETTING_FLAG_WORDS, Some(SETTING_FLAG_WORDS_HINT)),
        Key::Likes => (SETTING_LIKES, Some(SETTING_LIKES_HINT)),
        Key::CoverStrength => (SETTING_COVER_STRENGTH, None),
        Key::Shape => (SHAPE, None),
        Key::Capacity => (SETTING_CAPACITY, None),
        Key::MaxFileMb => (SETTING_MAX_FILE_MB, None),
        Key::MaxMegapixels => (SETTING_MAX_MEGAPIXELS, None),
        Key::MaxCaption => (SETTING_MAX_CAPTION, None),
        Key::MaxAuthor => (SETTING_MAX_AUTHOR, None),
        Key::MaxLink => (SETTING_MAX_LINK, None),
        Key::MaxQueue => (SETTING_MAX_QUEUE, None),
        Key::MaxQueueMb => (SETTING_MAX_QUEUE_MB, Some(SETTING_MAX_QUEUE_MB_HINT)),
        Key::BrowserBurst => (SETTING_BROWSER_BURST, None),
        Key::BrowserHourly => (SETTING_BROWSER_HOURLY, None),
        Key::AddressBurst => (SETTING_ADDRESS_BURST, None),
        Key::AddressHourly => (SETTING_ADDRESS_HOURLY, None),
    }
}

/// One value of a setting, with its label and any description.
pub type Choice = (&'static str, Text, Option<Text>);

/// Returns the values of a setting that is a choice, in the order in which they are offered.
pub fn choices(key: Key) -> &'static [Choice] {
    match key {
        Key::Kind => &[
            ("archive", KIND_ARCHIVE, Some(KIND_ARCHIVE_HINT)),
            ("event", KIND_EVENT, Some(KIND_EVENT_HINT)),
            ("collection", KIND_COLLECTION, Some(KIND_COLLECTION_HINT)),
        ],
        Key::Access => &[
            ("link", ACCESS_PRIVATE, Some(ACCESS_PRIVATE_HINT)),
            ("public", ACCESS_PUBLIC, Some(ACCESS_PUBLIC_HINT)),
        ],
        Key::Review => &[
            ("after", REVIEW_AFTER, Some(REVIEW_AFTER_HINT)),
            ("before", REVIEW_BEFORE, Some(REVIEW_BEFORE_HINT)),
        ],
        Key::Cell => &[
            ("0", CELL_0, None),
            ("1", CELL_1, None),
            ("2", CELL_2, None),
            ("4", CELL_4, None),
            ("5", CELL_5, None),
            ("10", CELL_10, None),
        ],
        Key::CellFit => &[("fill", CELL_FIT_FILL, None), ("fit", CELL_FIT_FIT, None)],
        Key::Downloads => &[
            ("none", DOWNLOADS_NONE, None),
            ("single", DOWNLOADS_SINGLE, None),
            ("all", DOWNLOADS_ALL, None),
        ],
        _ => &[],
    }
}

/// Describes a setting's value, given in the text form that its field holds.
pub fn setting_value(key: Key, text: &str) -> String {
    let choice = choices(key).iter().find(|(value, ..)| *value == text);
    match (choice, key.rule(), text) {
        (Some((_, label, _)), ..) => label.get(),
        (_, SettingRule::Switch, "true") => VALUE_ON.get(),
        (_, SettingRule::Switch, _) => VALUE_OFF.get(),
        (.., "") => VALUE_NONE.get(),
        _ => text.into(),
    }
}

pub fn queue(name: &str) -> Text {
    match name {
        "review" => QUEUE_REVIEW,
        "placement" => QUEUE_PLACEMENT,
        "pyramid" => QUEUE_PYRAMID,
        "packing" => QUEUE_PACKING,
        "compaction" => QUEUE_COMPACTION,
        "search" => QUEUE_SEARCH,
        "likeness" => QUEUE_LIKENESS,
        "content" => QUEUE_CONTENT,
        _ => QUEUE_OTHER,
    }
}

/// Formats a duration in the largest unit that it has at least two of.
pub fn duration(seconds: u64) -> String {
    match seconds {
        ..120 => Seconds { count: seconds }.get(),
        120..7200 => Minutes { count: seconds / 60 }.get(),
        7200..172_800 => Hours { count: seconds / 3600 }.get(),
        _ => Days { count: seconds / 86_400 }.get(),
    }
}
