//! The panel's pages, except for the review page.

mod account;
mod artwork;
mod audit_log;
mod backups;
mod bans;
mod dashboard;
mod filed_reports;
mod import;
mod latest;
mod people;
mod quarantine;
mod record;
mod reports;
mod search;
mod set_up;
mod settings;
mod share;
mod site_image;
mod status;
mod tools;

pub use account::AccountPage;
pub use artwork::ArtworkPage;
pub use audit_log::AuditLogPage;
pub use bans::BansPage;
pub use dashboard::DashboardPage;
pub use import::ImportPage;
pub use latest::LatestPage;
pub use people::PeoplePage;
pub use quarantine::QuarantinePage;
pub use reports::ReportsPage;
pub use search::SearchPage;
pub use set_up::SetUpPage;
pub use settings::SettingsPage;
pub use share::SharePage;
pub use status::StatusPage;
pub use tools::ToolsPage;
