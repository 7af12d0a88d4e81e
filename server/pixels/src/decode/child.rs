//! Decodes a file in a child process, with limits on its memory and time.
//!
//! The cost of an SVG, HEIC or AVIF file cannot be known from its header, and a runaway thread
//! cannot be stopped. The child runs this same executable. It reads a line of JSON followed by the
//! file, and writes a line of JSON followed by the pixels and any encoded files.

use std::{
    env,
    io::{self, BufRead, BufReader, Write},
    os::unix::process::CommandExt,
    panic,
    path::PathBuf,
    process::{self, Child, Command, ExitCode, Stdio},
    thread,
    time::Duration,
};

use rustix::process::{Resource, Rlimit, setrlimit};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tilewall_shared::{
    crop::Pixels,
    full::{FullFile, FullPicture},
};

use super::{
    error::Error,
    formats,
    job::{DecodeCost, DecodeJob, TIMEOUT_SECONDS},
    limits::DecodeLimits,
    request::{Decoded, Target},
};
use crate::{EncodedFull, Raster};

/// The first command-line argument of a child. Given it, `main` must run only [`child_main`].
pub const CHILD_ARG: &str = "decode-child";

/// The exit status of a child that ran out of time. The `timeout` command uses the same value.
const TIMED_OUT: i32 = 124;
/// The exit status of a child whose decoder panicked.
const PANICKED: i32 = 101;
/// The memory that the child needs before it decodes anything.
const PROGRAM_BYTES: u64 = 16 << 20;
/// An allowance for memory that the allocator reserves but never touches, which still counts
/// against the child's limit.
const SLACK_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) struct ChildRequest {
    target: Target,
    limits: DecodeLimits,
    /// The memory that the child is expected to use, which the parent reserves from the budget.
    pub memory_bytes: u64,
    /// The hard limit on the child's data segment (`RLIMIT_DATA`).
    address_bytes: u64,
    seconds: u64,
}

/// The header of a [`Decoded`]. The bodies that follow it are its pixels and then each of `files`.
#[derive(Serialize, Deserialize)]
struct DecodedHeader {
    size: Pixels,
    original_size: Option<Pixels>,
    centred_digest: Option<i64>,
    full: Option<FullPicture>,
    files: Vec<FullFile>,
}

type ChildReply = Result<DecodedHeader, Error>;

impl ChildRequest {
    pub(crate) fn new(file: &[u8], target: Target, limits: DecodeLimits, cost: DecodeCost) -> Self {
        let fixed = PROGRAM_BYTES + file.len() as u64;
        let (memory_bytes, address_bytes, seconds) = match cost {
            // The cost is known, so the hard limit only guards against bugs in a decoder.
            DecodeCost::Exact(bytes) => {
                (fixed + bytes, 2 * (fixed + bytes) + SLACK_BYTES, TIMEOUT_SECONDS)
            }
            // A cap is an overestimate, so a file whose cap exceeds the whole budget is still
            // attempted, with the budget as its limit.
            DecodeCost::Capped { bytes, seconds } => {
                let bytes = (fixed + bytes + SLACK_BYTES).min(limits.memory_bytes);
                (bytes, bytes, seconds)
            }
        };
        Self { target, limits, memory_bytes, address_bytes, seconds }
    }

    pub(crate) fn run(&self, file: &[u8]) -> Result<Decoded, Error> {
        let no_child = |error: io::Error| Error::NoChild(error.to_string());
        let mut child = spawn().map_err(no_child)?;
        let response = exchange(&mut child, self, file);
        let status = child.wait().map_err(no_child)?;
        response.unwrap_or_else(|error| match status.code() {
            Some(TIMED_OUT) => Err(Error::TooSlow { seconds: self.seconds }),
            Some(PANICKED) => Err(Error::Damaged),
            // A failed allocation and an overflowed stack both end in a signal.
            None => Err(Error::TooMuchMemory { limit: self.address_bytes / 1_000_000 * 1_000_000 }),
            Some(_) => Err(Error::NoChild(format!("{error} ({status})"))),
        })
    }
}

fn spawn() -> io::Result<Child> {
    // On Linux, this path is the running executable even after an upgrade has replaced its file.
    let program = match cfg!(target_os = "linux") {
        true => PathBuf::from("/proc/self/exe"),
        false => env::current_exe()?,
    };
    Command::new(program)
        .arg(CHILD_ARG)
        // The child must not inherit the database's and the store's credentials.
        .env_clear()
        // By default, mimalloc reserves a gigabyte before the child can set its limit.
        .env("MIMALLOC_ARENA_RESERVE", "32MiB")
        // mimalloc never unmaps an arena, so a frame freed in one would still count against the
        // limit. Objects above this size get their own mapping, which is unmapped when freed.
        .env("MIMALLOC_ARENA_MAX_OBJECT_SIZE", "4MiB")
        // A separate process group keeps Ctrl-C from killing the child, so that the parent can
        // finish its work in progress.
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
}

fn exchange(
    child: &mut Child,
    request: &ChildRequest,
    file: &[u8],
) -> io::Result<Result<Decoded, Error>> {
    let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    send(input, request, &[file])?;
    let (reply, bodies): (ChildReply, _) = receive(BufReader::new(output))?;
    let mut bodies = bodies.into_iter();
    Ok(reply.map(
        |DecodedHeader { size: (width, height), original_size, centred_digest, full, files }| {
            Decoded {
                pixels: Raster::from_rgba(width, height, bodies.next().unwrap_or_default()),
                full: full.map(|description| EncodedFull {
                    taken: None,
                    description,
                    files: files.into_iter().zip(bodies).collect(),
                }),
                original_size,
                centred_digest,
            }
        },
    ))
}

/// The entry point of the child process, which decodes one file from standard input.
pub fn child_main() -> ExitCode {
    // A panic inside the AV1 decoder cannot unwind. It would abort, which the parent would report
    // as running out of memory.
    panic::set_hook(Box::new(|_| process::exit(PANICKED)));
    handle_request().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn handle_request() -> io::Result<()> {
    let (request, bodies): (ChildRequest, _) = receive(io::stdin().lock())?;
    // The child enforces its own timeout, so that it exits even if its parent has been killed.
    thread::spawn(move || {
        thread::sleep(Duration::from_secs(request.seconds));
        process::exit(TIMED_OUT);
    });
    for (resource, limit) in [(Resource::Data, request.address_bytes), (Resource::Core, 0)] {
        let limit =
            rustix::process::getrlimit(resource).current.map_or(limit, |now| now.min(limit));
        setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) })?;
    }
    let decoded =
        formats::open(&bodies[0], request.target, request.limits).and_then(DecodeJob::run);
    let output = io::stdout().lock();
    let Decoded { pixels, full, original_size, centred_digest } = match decoded {
        Ok(decoded) => decoded,
        Err(error) => return send(output, &ChildReply::Err(error), &[]),
    };
    let files = full.as_ref().map_or(&[][..], |full| &full.files);
    let header = DecodedHeader {
        size: pixels.view().size,
        original_size,
        centred_digest,
        full: full.as_ref().map(|full| full.description),
        files: files.iter().map(|(file, _)| *file).collect(),
    };
    let bodies = [pixels.rgba()].into_iter().chain(files.iter().map(|(_, bytes)| &bytes[..]));
    send(output, &ChildReply::Ok(header), &Vec::from_iter(bodies))
}

fn send(mut pipe: impl Write, header: &impl Serialize, bodies: &[&[u8]]) -> io::Result<()> {
    let lengths = Vec::from_iter(bodies.iter().map(|body| body.len()));
    writeln!(pipe, "{}", serde_json::to_string(&(header, lengths))?)?;
    bodies.iter().try_for_each(|body| pipe.write_all(body))?;
    pipe.flush()
}

fn receive<T: DeserializeOwned>(mut pipe: impl BufRead) -> io::Result<(T, Vec<Vec<u8>>)> {
    let mut line = String::new();
    pipe.read_line(&mut line)?;
    let (header, lengths): (T, Vec<usize>) = serde_json::from_str(&line)?;
    let read_body = |length| {
        let mut body = vec![0; length];
        pipe.read_exact(&mut body).map(|()| body)
    };
    Ok((header, lengths.into_iter().map(read_body).collect::<io::Result<_>>()?))
}
