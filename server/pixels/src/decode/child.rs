//! Decodes SVG, HEIC and AVIF in a process of their own, with limits on its memory and time.
//!
//! A header cannot say what these will cost, and a thread that runs away cannot be stopped. The
//! child is this same program. It reads a line of JSON and the file, and writes a line of JSON and
//! the pixels.

use std::{
    env,
    io::{self, BufRead, BufReader, Read, Write},
    path::PathBuf,
    process::{self, Child, Command, ExitCode, Stdio},
    thread,
    time::Duration,
};

use rustix::process::{Resource, Rlimit, setrlimit};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tilewall_shared::crop::{Format, Pixels};

use super::{Decoder, Error, framing::Framing, heif, svg};
use crate::Raster;

/// The program runs [`child_main`], and nothing else, when this is its first argument.
pub const CHILD_ARG: &str = "decode-child";

/// An honest drawing takes well under a second.
const SVG_SECONDS: u64 = 10;
/// Enough for the largest photograph on a busy machine.
const HEIF_SECONDS: u64 = 60;
/// The exit status of a child whose time is up, as `timeout` has it.
const TIMED_OUT: i32 = 124;

/// For the program itself and its allocator's slack.
const BASE_BYTES: u64 = 80 << 20;
/// For a drawing's tree, layers and embedded photographs.
const SVG_BYTES: u64 = 192 << 20;
/// The worst case: 10-bit 4:4:4 in one piece, as the codec's planes, our copy, RGB and RGBA.
const HEIF_BYTES_PER_PIXEL: u64 = 18;

#[derive(Serialize, Deserialize)]
struct Request {
    is_svg: bool,
    framing: Framing,
    memory_bytes: u64,
    seconds: u64,
}

type Reply = Result<Pixels, Error>;

pub fn decode(
    decoder: &Decoder,
    file: &[u8],
    format: Format,
    framing: Framing,
) -> Result<Raster, Error> {
    let is_svg = format == Format::Svg;
    let (work, seconds) = if is_svg {
        (SVG_BYTES, SVG_SECONDS)
    } else {
        let pixels = decoder.limits.check_pixels(heif::stored_size(file)?)?;
        (pixels * HEIF_BYTES_PER_PIXEL, HEIF_SECONDS)
    };
    // The estimate is generous and the child is held to it, so one over the budget may still try.
    let estimate = BASE_BYTES + work + file.len() as u64 + 3 * framing.result_bytes();
    let memory_bytes = estimate.min(decoder.limits.memory_bytes);
    let _share = decoder.budget.take(memory_bytes)?;

    let no_child = |error: io::Error| Error::NoChild(error.to_string());
    let mut child = spawn().map_err(no_child)?;
    let answer = ask(&mut child, &Request { is_svg, framing, memory_bytes, seconds }, file);
    let status = child.wait().map_err(no_child)?;
    answer.unwrap_or_else(|error| match status.code() {
        Some(TIMED_OUT) => Err(Error::TooSlow { seconds }),
        // A failed allocation and an overflowed stack both end in a signal.
        None => Err(Error::TooMuchMemory { limit: memory_bytes >> 20 << 20 }),
        Some(_) => Err(Error::NoChild(format!("{error} ({status})"))),
    })
}

fn spawn() -> io::Result<Child> {
    // On Linux this stays the running program even after an upgrade has replaced its file.
    let program = match cfg!(target_os = "linux") {
        true => PathBuf::from("/proc/self/exe"),
        false => env::current_exe()?,
    };
    Command::new(program)
        .arg(CHILD_ARG)
        // The environment holds the database's and the store's secrets.
        .env_clear()
        // Otherwise the allocator has reserved a gigabyte before the limit is set.
        .env("MIMALLOC_ARENA_RESERVE", "32MiB")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
}

fn ask(child: &mut Child, request: &Request, file: &[u8]) -> io::Result<Result<Raster, Error>> {
    let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    send(input, request, file)?;
    let output = BufReader::new(output).take(request.framing.result_bytes() + 4096);
    let (reply, rgba): (Reply, _) = receive(output)?;
    match reply {
        Ok((width, height)) if rgba.len() as u64 != u64::from(width) * u64::from(height) * 4 => {
            Err(io::ErrorKind::UnexpectedEof.into())
        }
        reply => Ok(reply.map(|(width, height)| Raster::from_rgba(width, height, rgba))),
    }
}

pub fn child_main() -> ExitCode {
    answer().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn answer() -> io::Result<()> {
    let (request, file): (Request, _) = receive(io::stdin().lock())?;
    // The child times itself, so that it ends even if its parent has been killed.
    thread::spawn(move || {
        thread::sleep(Duration::from_secs(request.seconds));
        process::exit(TIMED_OUT);
    });
    for (resource, most) in [(Resource::Data, request.memory_bytes), (Resource::Core, 0)] {
        let most = rustix::process::getrlimit(resource).current.map_or(most, |now| now.min(most));
        setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) })?;
    }
    let decode = if request.is_svg { svg::decode } else { heif::decode };
    let decoded = std::panic::catch_unwind(|| decode(&file, request.framing))
        .unwrap_or_else(|_| Err(Error::damaged("its decoder gave up")));
    let output = io::stdout().lock();
    match decoded {
        Ok(raster) => send(output, &Reply::Ok((raster.width(), raster.height())), raster.rgba()),
        Err(error) => send(output, &Reply::Err(error), &[]),
    }
}

fn send(mut pipe: impl Write, head: &impl Serialize, body: &[u8]) -> io::Result<()> {
    writeln!(pipe, "{}", serde_json::to_string(head)?)?;
    pipe.write_all(body)?;
    pipe.flush()
}

fn receive<T: DeserializeOwned>(mut pipe: impl BufRead) -> io::Result<(T, Vec<u8>)> {
    let (mut head, mut body) = (String::new(), Vec::new());
    pipe.read_line(&mut head)?;
    pipe.read_to_end(&mut body)?;
    Ok((serde_json::from_str(&head)?, body))
}
