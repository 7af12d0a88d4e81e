//! Encodes MP4 by piping frames to the system's ffmpeg.

use std::{fs::File, io::ErrorKind, process::Stdio};

use anyhow::{Context, Result, bail, ensure};
use tilewall_pixels::Raster;
use tilewall_shared::{crop::Pixels, refusal::Refusal};
use tokio::{
    io::AsyncWriteExt,
    process::{Child, Command},
};

/// Converts the colours to BT.709 and tags them, as players expect of HD. Newer versions of ffmpeg
/// take the tags from the filter, and older ones from the options.
const COLOURS: &str = "-vf scale=out_color_matrix=bt709,setparams=color_primaries=bt709:color_trc=iec61966-2-1 \
    -pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
/// The cap on the bit rate keeps a film of the default length under 15 MB, whatever it shows.
const CODEC: &str = "-c:v libx264 -preset veryfast -crf 20 -maxrate 7500k -bufsize 7500k";
/// Phones and Instagram want the index at the start of the file, and no edit list.
const CONTAINER: &str = "-f mp4 -movflags +faststart+negative_cts_offsets -use_editlist 0";

pub(crate) struct Ffmpeg(Child);

fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    // A separate process group keeps Ctrl-C from reaching ffmpeg, which is killed on drop instead.
    command.args(["-loglevel", "error"]).process_group(0).kill_on_drop(true);
    command
}

pub(crate) async fn ensure_installed() -> Result<()> {
    match command().arg("-version").output().await {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(Refusal::NoFfmpeg),
        other => other.map(drop).context("cannot start ffmpeg"),
    }
}

impl Ffmpeg {
    /// Starts ffmpeg with `file` as its standard output. The file can therefore be an unnamed
    /// temporary file, which a crash does not leave behind.
    pub(crate) fn start(
        file: &File,
        (width, height): Pixels,
        frames_a_second: u32,
    ) -> Result<Self> {
        let input =
            format!("-f rawvideo -pix_fmt rgba -s {width}x{height} -r {frames_a_second} -i -");
        let mut command = command();
        command.args([&input, COLOURS, CODEC, CONTAINER].into_iter().flat_map(|it| it.split(' ')));
        command.args(["-y", "/dev/stdout"]);
        command.stdin(Stdio::piped()).stdout(file.try_clone()?).stderr(Stdio::piped());
        Ok(Self(command.spawn().context("cannot start ffmpeg")?))
    }

    pub(crate) async fn add(mut self, frame: &Raster, times: u32) -> Result<Self> {
        for _ in 0..times {
            let input = self.0.stdin.as_mut().context("ffmpeg has no input")?;
            if let Err(error) = input.write_all(frame.rgba()).await {
                // ffmpeg has exited. `finish` reports its error message.
                self.finish().await?;
                return Err(error).context("ffmpeg ended early");
            }
        }
        Ok(self)
    }

    pub(crate) async fn finish(self) -> Result<()> {
        let output = self.0.wait_with_output().await?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "ffmpeg failed ({}): {}", output.status, stderr.trim());
        Ok(())
    }
}
