//! The list of settings, with their defaults, rules and help texts.

use super::{Access, CellFit, Downloads, ReviewTime, SettingRule, WallKind};
use crate::{
    colour::Colour, grid::BLOCK_TILES, language::Language, limits::MAX_FULL_SIDE, shape::Shape,
};

const SIDE: SettingRule = SettingRule::Number(1, BLOCK_TILES as u64);
const CHARACTERS: SettingRule = SettingRule::Number(0, u16::MAX as u64);
const UPLOADS: SettingRule = SettingRule::Number(1, u32::MAX as u64);
/// The limit is low because each phrase is compared with every picture under review.
const WATCHED_PHRASES: SettingRule = SettingRule::Phrases(100);

settings! {
    Site {
        /// The wall's name
        Title title: String = "tilewall".into(), SettingRule::RequiredText(200);
        /// A sentence about the wall, for visitors and link previews
        Description description: Option<String> = None, SettingRule::Text(2000);
        /// What may be added, in Markdown. Shown beside the Send button
        Rules rules: Option<String> = None, SettingRule::Markdown;
        /// The page /about, in Markdown
        About about: Option<String> = None, SettingRule::Markdown;
        /// Your text for the page /privacy, in Markdown. Shown after the list of what tilewall stores
        Privacy privacy: Option<String> = None, SettingRule::Markdown;
        /// The page /imprint, in Markdown
        Imprint imprint: Option<String> = None, SettingRule::Markdown;
        /// The licence that contributors grant, stored with each picture. Empty text asks for none
        Licence licence: Option<String> = Some("CC BY 4.0".into()), SettingRule::Text(2000);
        /// How to reach the operator: an email address or a URL
        Contact contact: Option<String> = None, SettingRule::Text(2000);
        /// The colour of buttons and links
        Accent accent: Option<Colour> = None, SettingRule::Colour;
        /// The colour behind the pictures
        Background background: Colour = Colour::WHITE, SettingRule::Colour;
        /// How strongly the cover tints the pictures when zoomed out, in percent
        CoverStrength cover_strength: u8 = 70, SettingRule::Number(0, 100);
        /// The languages offered to visitors, such as en,zh. All are offered by default
        Languages languages: Vec<Language> = Language::all(), SettingRule::Languages;
        /// The size that the cropper starts with, in tiles on the long side
        DefaultSide default_side: u32 = 1, SIDE;
        /// Whether contributors are asked for a caption
        AskCaption ask_caption: bool = true, SettingRule::Switch;
        /// Whether contributors are asked for their name
        AskAuthor ask_author: bool = true, SettingRule::Switch;
        /// Whether contributors are asked for a link
        AskLink ask_link: bool = true, SettingRule::Switch;
        /// Whether the wall is finished, and takes no more pictures from the public
        Closed closed: bool = false, SettingRule::Switch;
        /// What visitors may download: none, single pictures, or all of them in a ZIP file
        Downloads downloads: Downloads = Downloads::Single, SettingRule::Choice(&["none", "single", "all"]);
        /// Whether visitors can like pictures
        Likes likes: bool = true, SettingRule::Switch;
    }
    Stored {
        /// What the wall is for. Choosing a kind also writes its preset of other settings
        Kind kind: WallKind = WallKind::Archive, SettingRule::Choice(&["archive", "event", "collection"]);
        /// Who may see the wall: everyone, or only people who have the access link
        Access access: Access = Access::Public, SettingRule::Choice(&["public", "link"]);
        /// Whether pictures are reviewed before or after they are placed. After needs a private wall
        Review review: ReviewTime = ReviewTime::Before, SettingRule::Choice(&["before", "after"]);
        /// The side, in tiles, of the square that every picture gets. 0 lets contributors choose a size
        Cell cell: u32 = 0, SettingRule::NumberChoice(&[0, 1, 2, 4, 5, 10]);
        /// The wall's width and height in tiles. If unset, the wall grows as pictures are added
        Shape shape: Option<Shape> = None, SettingRule::Shape;
    }
    Pictures {
        /// The long side, in pixels, of the full picture that is kept beside the tiles. 0 keeps tiles only
        KeepPixels keep_pixels: u32 = 0, SettingRule::Number(0, MAX_FULL_SIDE as u64);
        /// How a picture is fitted to its cell: fill crops it, and fit leaves margins
        CellFit cell_fit: CellFit = CellFit::Fill, SettingRule::Choice(&["fill", "fit"]);
        /// Whether animated files stay animated
        Animations animations: bool = true, SettingRule::Switch;
    }
    Limits {
        /// The most tiles that the wall can hold
        Capacity capacity: u64 = 10_000_000, SettingRule::Number(1, 1_000_000_000);
        /// The longest side of a picture from the public, in tiles
        MaxSide max_side: u32 = 4, SIDE;
        /// The largest file that can be uploaded, in MB
        MaxFileMb max_file_mb: u64 = 50, SettingRule::Number(1, 2000);
        /// The largest image that can be uploaded, in megapixels
        MaxMegapixels max_megapixels: u32 = 128, SettingRule::Number(1, 1000);
        /// The longest caption, in characters
        MaxCaption max_caption: u16 = 280, CHARACTERS;
        /// The longest author's name, in characters
        MaxAuthor max_author: u16 = 60, CHARACTERS;
        /// The longest link, in characters
        MaxLink max_link: u16 = 2000, CHARACTERS;
        /// The most pictures from the public that may wait for review
        MaxQueue max_queue: u64 = 100_000, SettingRule::Number(0, 1_000_000_000);
        /// The most disk space for pictures that wait for review, in MB
        MaxQueueMb max_queue_mb: u64 = 4000, SettingRule::Number(1, 1_000_000_000);
    }
    Floods {
        /// Uploads that one browser may send at once
        BrowserBurst browser_burst: u32 = 20, UPLOADS;
        /// Uploads an hour from one browser, after its burst
        BrowserHourly browser_hourly: u32 = 60, UPLOADS;
        /// Uploads that one address (for IPv6, one /64) may send at once
        AddressBurst address_burst: u32 = 500, UPLOADS;
        /// Uploads an hour from one address, after its burst
        AddressHourly address_hourly: u32 = 1000, UPLOADS;
    }
    Moderation {
        /// Where to notify staff of pending work and failures: a Slack, Discord, Teams, Google Chat, Feishu, DingTalk or WeCom webhook, or an ntfy topic
        WebhookUrl webhook_url: Option<String> = None, SettingRule::Url;
        /// Phrases that describe unwanted pictures. Review groups the matches as likely rejections
        WatchFor watch_for: Vec<String> = Vec::new(), WATCHED_PHRASES;
        /// Words and domains that flag an upload for review if its caption, author or link has one
        FlagWords flag_words: Vec<String> = Vec::new(), SettingRule::Phrases(1000);
    }
}
