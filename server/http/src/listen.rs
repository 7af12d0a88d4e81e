//! Accepts connections, and lets requests in flight finish on shutdown.

use std::{io, net::IpAddr, pin::Pin, time::Duration};

use axum::{
    Router,
    http::Request,
    response::{IntoResponse, Response},
};
use hyper::{
    body::Incoming,
    server::conn::{http1, http2},
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulConnection,
    service::TowerToHyperService,
};
use tilewall_base::{
    fair::{self, Client},
    jobs::Health,
};
use tilewall_shared::refusal::Refusal;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::{TcpListener, TcpStream},
    time::timeout,
};
use tokio_rustls::TlsAcceptor;
use tokio_util::task::TaskTracker;

use super::{
    ApiError, SharedApp,
    client::ClientAddress,
    connection::{BUFFER_BYTES, Connection, MemoryAccount},
    streams::{self, StreamAccount},
};

/// Closes a connection that is idle or sends its headers too slowly. This exceeds the 60 seconds
/// for which proxies keep idle connections, so a proxy never reuses one that is being closed.
const HEADER_TIMEOUT: Duration = Duration::from_secs(75);
/// How long a request may run during a database outage before it fails with 503. Requests that do
/// not need the database finish within this time.
const OUTAGE_GRACE: Duration = Duration::from_millis(250);
/// How long requests get to finish on shutdown. Kubernetes kills a process after 30 seconds.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Server {
    pub(super) app: SharedApp,
    pub(super) router: Router,
    pub(super) tls: Option<TlsAcceptor>,
}

impl Server {
    pub async fn run(self, listener: TcpListener) {
        let connections = TaskTracker::new();
        while let Some(accepted) =
            self.app.wall.jobs().shutdown().run_until_cancelled(listener.accept()).await
        {
            match accepted {
                Ok((stream, peer)) => {
                    let connection = self.clone().handle_connection(stream, peer.ip());
                    connections.spawn(fair::serve(Client::from_address(peer.ip()), connection));
                    // Let any connection that this one evicted close before the next accept.
                    tokio::task::yield_now().await;
                }
                Err(error) => {
                    tracing::warn!(%error, "a connection could not be accepted");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
        drop(listener);
        connections.close();
        _ = timeout(SHUTDOWN_GRACE, connections.wait()).await;
    }

    /// Serves one connection. The TLS and HTTP/2 futures are boxed, so that they do not enlarge the
    /// task of a plain HTTP/1 connection.
    async fn handle_connection(self, stream: TcpStream, peer: IpAddr) {
        let Ok(account) = MemoryAccount::open(&self.app.budget) else { return };
        let stream = Connection::new(stream, account.clone(), self.app.settings.stall_timeout());
        match &self.tls {
            Some(tls) => Box::pin(self.serve_tls(tls, stream, peer, account)).await,
            None => self.http1(stream, peer, account).await,
        }
    }

    async fn serve_tls(
        &self,
        tls: &TlsAcceptor,
        stream: Connection,
        peer: IpAddr,
        account: MemoryAccount,
    ) {
        let handshake = timeout(self.app.settings.stall_timeout(), tls.accept(stream));
        let Some(Ok(Ok(stream))) =
            self.app.wall.jobs().shutdown().run_until_cancelled(handshake).await
        else {
            return;
        };
        match stream.get_ref().1.alpn_protocol() {
            Some(b"h2") => Box::pin(self.http2(stream, peer, account)).await,
            _ => Box::pin(self.http1(stream, peer, account)).await,
        }
    }

    async fn http1(&self, stream: impl Transport, peer: IpAddr, account: MemoryAccount) {
        let service = service_fn(|request| {
            let (response, account) = (self.call(request, peer, &account), account.clone());
            async move {
                account.update_share().map_err(io::Error::other)?;
                io::Result::Ok(response.await.map(|body| account.track_response(body)))
            }
        });
        let mut options = http1::Builder::new();
        options
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIMEOUT)
            .max_buf_size(BUFFER_BYTES);
        self.run_until_shutdown(Box::pin(options.serve_connection(TokioIo::new(stream), service)))
            .await;
    }

    async fn http2(&self, stream: impl Transport, peer: IpAddr, account: MemoryAccount) {
        let service = service_fn(|request| {
            let (response, app, account) =
                (self.call(request, peer, &account), self.app.clone(), account.clone());
            async move {
                account.update_share()?;
                let stream = StreamAccount::open(&app.budget)?;
                let (head, body) = response.await.into_parts();
                stream.track(&app.budget, body).map(|body| Response::from_parts(head, body))
            }
        });
        let mut options = http2::Builder::new(streams::Executor);
        options
            .timer(TokioTimer::new())
            .keep_alive_interval(HEADER_TIMEOUT)
            .max_concurrent_streams(streams::MAX_CONCURRENT)
            .max_header_list_size(streams::HEADER_BYTES)
            .initial_stream_window_size(streams::WINDOW_BYTES)
            .initial_connection_window_size(streams::WINDOW_BYTES)
            .max_send_buf_size(BUFFER_BYTES);
        self.run_until_shutdown(Box::pin(options.serve_connection(TokioIo::new(stream), service)))
            .await;
    }

    fn call(
        &self,
        request: Request<Incoming>,
        peer: IpAddr,
        account: &MemoryAccount,
    ) -> impl Future<Output = Response> + use<> {
        let mut request = request.map(|body| account.track_request(body));
        let address = self.app.proxies.client_address(peer, request.headers());
        fair::begin_request(Client::from_address(address));
        request.extensions_mut().insert(ClientAddress(address));
        let response = TowerToHyperService::new(self.router.clone()).call(request);
        let health = self.app.wall.jobs().health().clone();
        async move {
            tokio::select! {
                biased;
                Ok(response) = response => response,
                refusal = fail_on_outage(&health) => refusal,
            }
        }
    }

    async fn run_until_shutdown(&self, mut connection: Pin<Box<impl GracefulConnection>>) {
        let stop = self.app.wall.jobs().shutdown().child_token();
        if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            _ = connection.await;
        }
    }
}

trait Transport: AsyncRead + AsyncWrite + Unpin + Send + 'static {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send + 'static> Transport for T {}

async fn fail_on_outage(health: &Health) -> Response {
    loop {
        health.until_down().await;
        tokio::time::sleep(OUTAGE_GRACE).await;
        if !health.is_up() {
            break;
        }
    }
    ApiError(Refusal::DatabaseUnavailable).into_response()
}
