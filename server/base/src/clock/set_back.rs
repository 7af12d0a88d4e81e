//! Corrects stored deadlines after the clock has been set back.
//!
//! A timestamp that was written while the clock ran ahead would delay work until the true time
//! reached it. [`TIMERS`] lists every such column, and a test fails for a column that is missing.
//! Dates that are only displayed are left as they were written.

use anyhow::Result;

use crate::{
    db::{Query, Tx, sql},
    jobs::LEASE_TERM_MS,
};

const MILLISECONDS: i64 = 1;
const SECONDS: i64 = 1000;

pub struct Timer {
    pub table: &'static str,
    pub column: &'static str,
    unit_ms: i64,
    kind: TimerKind,
}

enum TimerKind {
    /// The start of a wait. In rows that match the condition, a time in the future is set to now.
    Since(&'static str),
    /// The end of a lease, capped at one lease term from now, so that a live holder keeps it.
    Lease,
    /// A deadline that may safely come early. It moves back by as much as the clock did.
    Until,
    /// The end of a period that starts at `created_at`. A period that starts in the future is moved
    /// to start now.
    Span,
}

const fn timer(table: &'static str, column: &'static str, unit_ms: i64, kind: TimerKind) -> Timer {
    Timer { table, column, unit_ms, kind }
}

const ALL: TimerKind = TimerKind::Since("TRUE");

/// The columns that work waits for, in the order in which transactions lock their tables.
pub const TIMERS: &[Timer] = &[
    timer("leases", "until_ms", MILLISECONDS, TimerKind::Lease),
    timer("pictures", "decided_at", SECONDS, TimerKind::Since("status IN ('rejected', 'removed')")),
    timer("packs", "dead_since", SECONDS, ALL),
    timer("redraws", "queued_ms", MILLISECONDS, ALL),
    timer("derivations", "queued_ms", MILLISECONDS, ALL),
    timer("picture_reports", "created_at", SECONDS, ALL),
    timer("likes", "liked_at", SECONDS, TimerKind::Since("period < 2")),
    timer("changes", "at_ms", MILLISECONDS, ALL),
    timer("nodes", "joined_ms", MILLISECONDS, ALL),
    timer("nodes", "seen_ms", MILLISECONDS, ALL),
    timer("job_failures", "at_ms", MILLISECONDS, ALL),
    timer("upload_keys", "created_at", SECONDS, ALL),
    timer("uploaders", "created_at", SECONDS, ALL),
    timer("rate_limits", "whole_at_ms", MILLISECONDS, TimerKind::Until),
    timer("sessions", "expires_at", SECONDS, TimerKind::Until),
    timer("familiar_browsers", "expires_at", SECONDS, TimerKind::Until),
    timer("password_resets", "expires_at", SECONDS, TimerKind::Until),
    timer("reviewers", "expires_at", SECONDS, TimerKind::Until),
    timer("review_skips", "expires_at", SECONDS, TimerKind::Until),
    timer("takedowns", "created_at", SECONDS, ALL),
    timer("notices", "due_at", SECONDS, TimerKind::Until),
    timer("certificates", "due_at", SECONDS, TimerKind::Until),
    timer("nightly_backups", "due_at", SECONDS, TimerKind::Until),
    timer("nightly_backups", "checked_at", SECONDS, ALL),
    timer("bans", "expires_at", SECONDS, TimerKind::Span),
    timer("invitations", "expires_at", SECONDS, TimerKind::Span),
];

/// Corrects every timer after the clock has gone back from `was_ms` to `now_ms`. `certain_ms` is
/// the time that expiry had reached.
pub(super) async fn shift_timers(
    tx: &mut Tx,
    was_ms: i64,
    now_ms: i64,
    certain_ms: i64,
) -> Result<()> {
    for Timer { table, column, unit_ms, kind } in TIMERS {
        let now = now_ms / unit_ms;
        let set = sql("UPDATE").push(table).push("SET").push(column).push("=");
        let at_most = |set: Query, latest: i64| {
            set.push("? WHERE").bind(latest).push(column).push("> ?").bind(latest)
        };
        let query = match kind {
            TimerKind::Since(condition) => at_most(set, now).push("AND").push(condition),
            TimerKind::Lease => at_most(set, now + i64::from(LEASE_TERM_MS)),
            TimerKind::Until => set.push(column).push("- ?").bind((was_ms - now_ms) / unit_ms),
            // The new clock reading may be the wrong one, so periods that started before
            // `certain_ms` are left alone.
            TimerKind::Span => set
                .push(column)
                .push("- created_at + ?, created_at = ? WHERE created_at > ?")
                .bind(now)
                .bind(now)
                .bind(now.max(certain_ms / unit_ms)),
        };
        query.run(&mut *tx).await?;
    }
    Ok(())
}
