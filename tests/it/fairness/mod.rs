//! No client takes another's share. Each client comes from a loopback address of its own.

mod connections;
mod disk;
mod groups;
mod queue;
mod turns;
mod venue;

use std::{net::Ipv4Addr, time::Duration};

use futures::future::select_all;
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use reqwest::{Client, RequestBuilder};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tilewall_pixels::Raster;
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
    time::timeout,
};

use crate::support::{Server, eventually, picture};

const GREEDY: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 2);
const VISITOR: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 3);
/// Only ends a test that has failed. It is shorter than the server's own limit on headers.
const AT_LAST: Duration = Duration::from_secs(70);
const FILE_FIELD: &str = "--edge\r\nContent-Disposition: form-data; name=\"file\"\r\n\r\n";
const FORM_END: &str = "\r\n--edge--\r\n";

/// A picture of that many tiles that does not compress, so that it is more than the kernel buffers.
fn noise(width: u32, height: u32) -> Raster {
    let mut rgba = vec![0; (width * height) as usize * 64 * 64 * 4];
    SmallRng::seed_from_u64(1).fill(&mut rgba[..]);
    rgba.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = u8::MAX);
    Raster::from_rgba(width * 64, height * 64, rgba)
}

/// A small picture in a file of that many bytes.
fn padded(seed: u64, bytes: usize) -> Vec<u8> {
    let mut file = picture(seed, 1, 1).to_png();
    file.resize(bytes, 0);
    file
}

/// Sends a request from that address, on a new connection.
async fn send_from(address: Ipv4Addr, request: RequestBuilder) -> reqwest::Response {
    let client = Client::builder().no_proxy().local_address(Some(address.into())).build().unwrap();
    client.execute(request.build().unwrap()).await.unwrap()
}

/// A connection on which a request is written by hand, and nothing is read unless the test asks.
struct Line(TcpStream);

impl Line {
    async fn open(server: &Server, from: Ipv4Addr, start: impl AsRef<[u8]>) -> Self {
        // These tests together open more than the usual thousand files.
        let files = getrlimit(Resource::Nofile);
        _ = setrlimit(Resource::Nofile, Rlimit { current: files.maximum, ..files });
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_recv_buffer_size(64 << 10).unwrap();
        socket.bind((from, 0).into()).unwrap();
        let to = server.url.trim_start_matches("http://").parse().unwrap();
        let mut line = Self(socket.connect(to).await.unwrap());
        line.send(start).await;
        line
    }

    async fn get(server: &Server, from: Ipv4Addr, path: &str) -> Self {
        Self::open(server, from, format!("GET {path} HTTP/1.1\r\nHost: wall\r\n\r\n")).await
    }

    /// All of an upload but [`FORM_END`].
    async fn unfinished_upload(server: &Server, from: Ipv4Addr, file: &[u8]) -> Self {
        let mut line = Self::start_upload(server, from, file.len()).await;
        line.send(file).await;
        line
    }

    /// The part of an upload that comes before a file of that many bytes.
    async fn start_upload(server: &Server, from: Ipv4Addr, file_bytes: usize) -> Self {
        let length = FILE_FIELD.len() + file_bytes + FORM_END.len();
        let head = format!(
            "POST /api/pictures HTTP/1.1\r\nHost: wall\r\nContent-Length: {length}\r\n\
             Content-Type: multipart/form-data; boundary=edge\r\n\r\n{FILE_FIELD}"
        );
        Self::open(server, from, head).await
    }

    /// Says whether the connection was still open.
    async fn send(&mut self, bytes: impl AsRef<[u8]>) -> bool {
        self.0.write_all(bytes.as_ref()).await.is_ok()
    }

    /// The reply's status, or `None` if the server closes the connection without one.
    async fn status(&mut self) -> Option<u16> {
        let mut start = [0; "HTTP/1.1 200".len()];
        timeout(AT_LAST, self.0.read_exact(&mut start)).await.unwrap().ok()?;
        Some(str::from_utf8(&start[9..]).unwrap().parse().unwrap())
    }

    /// All that comes until the server closes the connection.
    async fn rest(&mut self) -> Vec<u8> {
        let mut rest = Vec::new();
        _ = timeout(AT_LAST, self.0.read_to_end(&mut rest)).await.unwrap();
        rest
    }
}

/// What happens to the first of them that is answered or closed.
async fn first_status(lines: &mut [Line]) -> Option<u16> {
    select_all(lines.iter_mut().map(|line| Box::pin(line.status()))).await.0
}

/// One series of the metrics, without `tilewall_`.
async fn metric(server: &Server, series: &str) -> f64 {
    let reply = server.get("/metrics").bearer_auth(&server.token).send().await.unwrap();
    let (text, start) = (reply.text().await.unwrap(), format!("tilewall_{series} "));
    text.lines().find_map(|line| line.strip_prefix(&start)).map_or(0.0, |it| it.parse().unwrap())
}

async fn until_metric(server: &Server, series: &str, is_reached: impl Fn(f64) -> bool) {
    eventually(series, async || is_reached(metric(server, series).await).then_some(())).await;
}
