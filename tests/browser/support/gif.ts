import type { Colour } from "./pictures";

/**
 * A looping GIF. Each frame gives a pixel's index in `palette`, which has at most 128 colours.
 * The pixels are written as literal LZW codes, with a reset often enough that every code is a byte.
 */
export function gif(width: number, height: number, palette: Colour[], frames: ((x: number, y: number) => number)[], delayMs = 200): Buffer {
  const [RESET, END, RUN] = [128, 129, 100];
  const short = (value: number) => [value & 255, value >> 8];
  const colours = Array.from({ length: 128 }, (_, index) => palette.at(index)?.slice(0, 3) ?? [0, 0, 0]);
  const parts = [[...Buffer.from("GIF89a"), ...short(width), ...short(height), 0xf6, 0, 0], ...colours];
  parts.push([0x21, 0xff, 11, ...Buffer.from("NETSCAPE2.0"), 3, 1, 0, 0, 0]);
  for (const frame of frames) {
    parts.push([0x21, 0xf9, 4, 0, ...short(delayMs / 10), 0, 0], [0x2c, 0, 0, 0, 0, ...short(width), ...short(height), 0, 7]);
    const pixels = Array.from({ length: width * height }, (_, at) => frame(at % width, Math.floor(at / width)));
    for (let at = 0; at < pixels.length; at += RUN) {
      const run = pixels.slice(at, at + RUN);
      parts.push([run.length + 1, RESET, ...run]);
    }
    parts.push([1, END, 0]);
  }
  return Buffer.from([...parts.flat(), 0x3b]);
}
