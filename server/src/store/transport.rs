//! The HTTP client under S3 and WebHDFS.

use std::{error::Error as _, time::Duration};

use anyhow::{Context, Result};
use axum::http::{Method, Request, Response, StatusCode, header};
use opendal::{Buffer, Error, HttpBody, HttpTransport};
use opendal_http_transport_reqwest::ReqwestTransport;
use reqwest::redirect::Policy;

const CONNECT_WITHIN: Duration = Duration::from_secs(3);

pub struct Transport {
    /// For reads, which a NameNode redirects to a DataNode.
    following: ReqwestTransport,
    staying: ReqwestTransport,
}

/// Comes before any HTTP client is built.
#[expect(
    deprecated,
    reason = "sqlx uses ring too, and a second library would add minutes to the build"
)]
pub fn choose_tls_provider() {
    _ = rustls::crypto::ring::default_provider().install_default();
}

impl Transport {
    pub fn new(uses_tls: bool) -> Result<Self> {
        choose_tls_provider();
        let client = |redirects| {
            let builder = reqwest::Client::builder()
                .no_proxy()
                .connect_timeout(CONNECT_WITHIN)
                .redirect(redirects);
            // Plain HTTP must also work on a machine that has no certificates.
            let builder = if uses_tls { builder } else { builder.tls_certs_only([]) };
            let client = builder.build();
            client.map(ReqwestTransport::new).context("cannot load the system's TLS certificates")
        };
        Ok(Self { following: client(Policy::limited(3))?, staying: client(Policy::none())? })
    }
}

impl HttpTransport for Transport {
    async fn fetch(&self, request: Request<Buffer>) -> opendal::Result<Response<HttpBody>> {
        let method = request.method().clone();
        metrics::counter!("tilewall_store_requests_total", "method" => method.to_string())
            .increment(1);
        if method == Method::GET {
            return self.following.fetch(request).await;
        }
        let creates = request.uri().query().is_some_and(|query| query.starts_with("op=CREATE&"));
        let response = self.staying.fetch(request).await?;
        let location = response.headers().get(header::LOCATION).and_then(|to| to.to_str().ok());
        Ok(match location {
            Some(to) if creates && response.status() == StatusCode::TEMPORARY_REDIRECT => {
                as_if_not_redirected(to)
            }
            _ => response,
        })
    }
}

/// Older NameNodes ignore `noredirect=true`. This is the answer that it asks for.
fn as_if_not_redirected(location: &str) -> Response<HttpBody> {
    let json = Buffer::from(serde_json::json!({ "Location": location }).to_string());
    Response::new(HttpBody::new(futures::stream::iter([Ok(json)]), None))
}

/// Whether the store could not be reached or ran out of time, as against answering with an error.
pub fn is_silence(error: &Error) -> bool {
    let unreachable = error.source().and_then(|cause| cause.downcast_ref::<reqwest::Error>());
    unreachable.is_some_and(reqwest::Error::is_request)
        || error.message().ends_with("timeout reached")
}
