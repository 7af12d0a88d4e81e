import { PNG } from "pngjs";

export type Colour = [red: number, green: number, blue: number, alpha: number];

export const TILE = 64;
export const RED: Colour = [220, 30, 40, 255];
export const BLUE: Colour = [30, 60, 200, 255];
export const WHITE: Colour = [255, 255, 255, 255];

/** A PNG of so many pixels. */
export function png(width: number, height: number, colour: (x: number, y: number) => Colour): Buffer {
  const image = new PNG({ width, height });
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) image.data.set(colour(x, y), (y * width + x) * 4);
  }
  return PNG.sync.write(image);
}

/** A PNG of one colour, so many tiles in size. */
export function flat(colour: Colour, width = 1, height = 1): Buffer {
  return png(width * TILE, height * TILE, () => colour);
}

/** A PNG in which every pixel differs from its neighbours, so that any shift or blur shows. */
export function pattern(seed: number, width = 1, height = 1): Buffer {
  return png(width * TILE, height * TILE, (x, y) => [
    (x * 37 + seed * 71) % 256,
    (y * 53 + seed * 29) % 256,
    (x + y + seed * 113) % 256,
    255,
  ]);
}

export function decode(file: Buffer): PNG {
  return PNG.sync.read(file);
}

export function pixel(image: PNG, x: number, y: number): Colour {
  const start = (Math.floor(y) * image.width + Math.floor(x)) * 4;
  return [...image.data.subarray(start, start + 4)] as Colour;
}

/** The largest difference in any channel. */
export function difference(a: Colour, b: Colour): number {
  return Math.max(...a.map((value, channel) => Math.abs(value - b[channel])));
}

/** A PNG of black and white stripes, 4 px wide, which its tiles can only show as grey. Its left eighth is red. */
export function stripes(width = 1600, height = 1200): Buffer {
  return png(width, height, (x) => (x < width / 8 ? RED : x % 8 < 4 ? WHITE : [0, 0, 0, 255]));
}

/** The difference between the lightest and the darkest of some colours. */
export function contrast(colours: Colour[]): number {
  const greens = colours.map(([, green]) => green);
  return Math.max(...greens) - Math.min(...greens);
}
