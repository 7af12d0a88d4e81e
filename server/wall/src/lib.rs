//! The wall itself: pictures and their states, and the packs, placement, pyramid and search data
//! that follow from them. Each group of modules below uses only the groups after it.

pub mod lifecycle;

pub mod derived;

pub mod packs;
pub mod placement;
pub mod pyramid;

pub mod audit;
pub mod blocklist;
pub mod landmarks;
pub mod likes;
pub mod notices;
pub mod pictures;
pub mod prints;
pub mod reports;
pub mod statistics;

pub mod state;

pub use state::OpenWall;

pub fn start_jobs(wall: &std::sync::Arc<OpenWall>) {
    wall.jobs().start(state::live_settings::SettingsRefresher, wall.clone());
    lifecycle::start_jobs(wall);
    derived::start_jobs(wall);
    packs::start_jobs(wall);
    wall.jobs().start(audit::AuditIndexer, wall.clone());
    wall.jobs().start(likes::LikeAgeing, wall.clone());
    wall.jobs().start(pyramid::writer::PyramidWriter, wall.clone());
    wall.jobs().start(pyramid::writer::TakedownRescuer, wall.clone());
}
