//! Whether PostgreSQL answers. A query to a frozen or unreachable server would wait for ever, so
//! requests and jobs give up when this says that it is down.

use std::time::Duration;

use sqlx::{ConnectOptions, Connection, PgConnection, PgPool};
use tokio::{sync::watch, time::timeout};

use crate::db::Db;

const EVERY: Duration = Duration::from_millis(500);
/// The server is down if a ping and then a new connection each take longer than this.
const PATIENCE: Duration = Duration::from_millis(1500);
/// For a connection once it is down, so that a distant server is not kept down.
const LONG_PATIENCE: Duration = Duration::from_secs(5);
const TOO_MANY_CONNECTIONS: &str = "53300";

#[derive(Clone)]
pub struct Health(watch::Receiver<bool>);

impl Health {
    pub(super) fn watch(db: &Db) -> Self {
        let (verdict, is_up) = watch::channel(true);
        if let Db::Postgres(pool) = db {
            tokio::spawn(probe(pool.clone(), verdict));
        }
        Self(is_up)
    }

    pub fn is_up(&self) -> bool {
        *self.0.borrow()
    }

    pub async fn until_up(&self) {
        _ = self.0.clone().wait_for(|is_up| *is_up).await;
    }

    /// On SQLite it never returns.
    pub async fn until_down(&self) {
        if self.0.clone().wait_for(|is_up| !is_up).await.is_err() {
            std::future::pending().await
        }
    }
}

/// It has a connection of its own, since a busy pool is not a server that is down.
async fn probe(pool: PgPool, verdict: watch::Sender<bool>) {
    let options = pool.connect_options();
    let mut connection: Option<PgConnection> = None;
    loop {
        tokio::time::sleep(EVERY).await;
        if verdict.is_closed() {
            return;
        }
        if let Some(open) = &mut connection
            && matches!(timeout(PATIENCE, open.ping()).await, Ok(Ok(())))
        {
            continue;
        }
        let was_up = *verdict.borrow();
        let patience = if was_up && connection.is_some() { PATIENCE } else { LONG_PATIENCE };
        let attempt = timeout(patience, options.connect()).await;
        let attempt = attempt.unwrap_or_else(|late| Err(std::io::Error::from(late).into()));
        match attempt.as_ref().err().filter(|error| !is_crowded(error)) {
            Some(error) if was_up => {
                tracing::error!(%error, "the database is down; requests get 503 until it is back");
                verdict.send_replace(false);
            }
            None if !was_up => {
                // Connections from before may be dead, and each would fail one request.
                while let Some(idle) = pool.try_acquire() {
                    drop(idle.detach());
                }
                tracing::info!("the database is back");
                verdict.send_replace(true);
            }
            _ => {}
        }
        connection = attempt.ok();
    }
}

fn is_crowded(error: &sqlx::Error) -> bool {
    let code = error.as_database_error().and_then(|error| error.code());
    code.is_some_and(|code| code == TOO_MANY_CONNECTIONS)
}
