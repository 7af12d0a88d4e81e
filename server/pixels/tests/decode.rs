//! Tests of cropping, scaling and limits. The formats that need a child process are tested in the
//! server's tests, which send every fixture through the real executable.

use std::{fs, io::Cursor};

use image::{ImageFormat, Rgba, RgbaImage};
use tilewall_pixels::{
    Raster,
    decode::{Cropping, DecodeLimits, Decoder, Error, PictureRequest, Sizing},
};
use tilewall_shared::{
    crop::{Area, Crop, CropMode, RotateFlip},
    grid::Size,
};

const LIMITS: DecodeLimits =
    DecodeLimits { file_bytes: 50_000_000, megapixels: 128, memory_bytes: 600_000_000 };
const CENTRE: Cropping = Cropping::Mode(CropMode::Centre);
const RED: [u8; 4] = [200, 40, 40, 255];
const GREEN: [u8; 4] = [40, 160, 70, 255];
const BLUE: [u8; 4] = [40, 70, 200, 255];

fn fixture(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn other_fixture(name: &str) -> Vec<u8> {
    fixture(&format!("../others/{name}"))
}

fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let image = RgbaImage::from_fn(width, height, |x, y| Rgba(pixel(x, y)));
    image.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

fn request(size: Size, cropping: Cropping) -> PictureRequest {
    PictureRequest::new(Sizing::Exact(size), cropping)
}

fn decode(file: &[u8], size: Size, cropping: Cropping) -> Result<Raster, Error> {
    Ok(Decoder::new(LIMITS).decode(file, request(size, cropping))?.pixels)
}

fn tile(file: &[u8]) -> Result<Raster, Error> {
    decode(file, Size::ONE, CENTRE)
}

fn pixels(raster: &Raster) -> impl Iterator<Item = [u8; 4]> {
    raster.rgba().as_chunks().0.iter().copied()
}

fn is_near(pixel: [u8; 4], expected: [u8; 4]) -> bool {
    pixel.iter().zip(expected).all(|(value, expected)| value.abs_diff(expected) <= 4)
}

#[test]
fn a_file_that_needs_no_scaling_keeps_every_pixel() {
    let pixel = |x: u32, y: u32| [x as u8 * 3, y as u8 * 3, (x ^ y) as u8, 1 + (x + y) as u8];
    for (width, left) in [(64, 0), (65, 0), (80, 8)] {
        let tile = tile(&png(width, 64, pixel)).unwrap();
        assert!(pixels(&tile).zip(0..).all(|(got, i)| got == pixel(left + i % 64, i / 64)));
    }
}

#[test]
fn pixel_art_is_enlarged_into_even_squares() {
    let pixel = |x: u32, y: u32| [x as u8 * 16, y as u8 * 16, 7, 3 + x as u8];
    let tile = tile(&png(16, 16, pixel)).unwrap();
    assert!(pixels(&tile).zip(0..).all(|(got, i)| got == pixel(i % 64 / 4, i / 64 / 4)));
}

#[test]
fn a_small_photograph_is_enlarged_smoothly() {
    let grain = |x: u32, y: u32| ((x * 31 + y * 17).wrapping_mul(2_654_435_761) >> 24) as u8;
    let tile = tile(&png(16, 16, |x, y| [grain(x, y), grain(y, x), 90, 255])).unwrap();
    let repeats =
        Vec::from_iter(pixels(&tile)).windows(2).filter(|pair| pair[0] == pair[1]).count();
    assert!(repeats < 64 * 64 / 10, "{repeats} pixels repeat their neighbour");
}

#[test]
fn fine_stripes_become_grey_and_not_moire() {
    let stripes = png(1000, 1000, |x, _| if x % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    assert!(pixels(&tile(&stripes).unwrap()).all(|pixel| pixel[0].abs_diff(128) <= 8));
}

#[test]
fn the_colour_of_invisible_pixels_does_not_bleed() {
    let half = png(300, 300, |x, _| if x < 148 { GREEN } else { [255, 0, 255, 0] });
    let tile = tile(&half).unwrap();
    assert!(pixels(&tile).any(|pixel| (64..192).contains(&pixel[3])));
    assert!(
        pixels(&tile).filter(|pixel| pixel[3] >= 64).all(|[r, g, b, _]| r < g / 3 && b < g / 2)
    );
}

#[test]
fn any_shape_of_file_fills_any_shape_of_picture() {
    for (width, height) in [(1, 1), (1, 3000), (3000, 1), (7, 5), (193, 127), (701, 1003)] {
        for size in [Size::ONE, Size::new(3, 2), Size::new(1, 9)] {
            let picture =
                decode(&png(width, height, |_, _| RED), size, Cropping::Mode(CropMode::Auto))
                    .unwrap();
            assert_eq!(picture.size(), size);
            assert!(pixels(&picture).all(|pixel| pixel == RED), "{width}×{height} as {size}");
        }
    }
}

#[test]
fn a_chosen_crop_is_of_the_upright_picture_however_that_is_stored() {
    // When the test chart is rotated clockwise, its blue and red squares are side by side below a
    // black band.
    let window = Area { x: 0.0, y: 1.0 / 6.0, width: 1.0, height: 1.0 / 3.0 };
    let crop = Crop { turn: RotateFlip::CLOCKWISE, window };
    for orientation in 2..=8 {
        let file = fixture(&format!("orientation-{orientation}.jpg"));
        let picture = decode(&file, Size::new(2, 1), Cropping::Deliberate(crop)).unwrap();
        assert!(is_near(picture.pixel(8, 8), BLUE) && is_near(picture.pixel(120, 56), RED));
    }
}

#[test]
fn a_crop_that_sticks_out_has_transparent_margins() {
    let window = Area { x: 0.0, y: -0.5, width: 1.0, height: 2.0 };
    let (file, crop) = (png(200, 100, |_, _| RED), Crop { turn: RotateFlip::NONE, window });
    let tile = decode(&file, Size::ONE, Cropping::Deliberate(crop)).unwrap();
    assert_eq!([15, 16, 47, 48].map(|y| tile.pixel(0, y)), [[0; 4], RED, RED, [0; 4]]);
}

#[test]
fn cmyk_and_ycck_jpegs_give_the_same_colour() {
    for kind in [jpeg_encoder::ColorType::Cmyk, jpeg_encoder::ColorType::CmykAsYcck] {
        let (mut file, ink) = (Vec::new(), [55, 215, 215, 0].repeat(600 * 600));
        jpeg_encoder::Encoder::new(&mut file, 95).encode(&ink, 600, 600, kind).unwrap();
        assert!(is_near(tile(&file).unwrap().pixel(32, 32), RED));
    }
}

#[test]
fn a_file_that_is_cut_off_anywhere_in_its_pixels_is_refused() {
    for name in [
        "progressive.jpg",
        "grey.jpg",
        "interlaced.png",
        "alpha.gif",
        "alpha.webp",
        "palette.bmp",
        "16-bit-big.tif",
    ] {
        let file = fixture(name);
        for length in 20..file.len() - 30 {
            let refusal = tile(&file[..length]).map_err(|error| error.code());
            assert_eq!(refusal, Err("damaged_picture"), "{length} bytes of {name}");
        }
    }
}

#[test]
fn a_jpeg_with_no_end_marker_is_taken_unless_it_is_cut_off() {
    // The decoder tolerates the loss of a progressive file's last two bytes, which only add
    // precision.
    for (name, slack) in [("no-end.jpg", 0), ("no-end-progressive.jpg", 2)] {
        let file = fixture(name);
        assert_eq!(tile(&file), tile(&[&file[..], b"\xff\xd9"].concat()), "{name}");
        for length in 20..file.len() - slack {
            assert_eq!(
                tile(&file[..length]).err(),
                Some(Error::Damaged),
                "{length} bytes of {name}"
            );
        }
    }
}

#[test]
fn a_png_with_no_end_chunk_is_taken_unless_its_checksum_is_wrong() {
    let whole = fixture("interlaced.png");
    let mut file = whole[..whole.len() - 12].to_vec();
    assert_eq!(tile(&file).unwrap(), tile(&whole).unwrap());
    *file.last_mut().unwrap() ^= 1;
    assert_eq!(tile(&file), Err(Error::Damaged));
}

#[test]
fn every_coding_of_a_fax_gives_its_pixels() {
    let pixel =
        |x: u32, y: u32| if (x / 5 + y / 3).is_multiple_of(3) { [255; 4] } else { [0, 0, 0, 255] };
    for name in ["fax-huffman.tif", "fax-3.tif", "fax-3-2d-reversed.tif", "fax-4.tif"] {
        let mut file = other_fixture(name);
        let picture = tile(&file).unwrap();
        assert!(pixels(&picture).zip(0..).all(|(got, i)| got == pixel(i % 64, i / 64)), "{name}");
        file[16..100].fill(0);
        assert_eq!(tile(&file).err(), Some(Error::Damaged), "{name} without some of its rows");
    }
}

#[test]
fn four_bits_of_grey_reach_from_white_to_black() {
    let grey = |x: u32, y: u32| 255 - 17 * ((x + y) % 16) as u8;
    let picture = tile(&other_fixture("4-bit.tif")).unwrap();
    assert!(pixels(&picture).zip(0..).all(|(got, i)| got[0] == grey(i % 64, i / 64)));
}

#[test]
fn a_raw_file_is_not_taken_for_its_thumbnail() {
    assert_eq!(tile(&other_fixture("thumbnail-only.dng")), Err(Error::Unsupported("RAW".into())));
}

#[test]
fn a_non_picture_and_an_unsupported_format_get_different_errors() {
    let others: [&[u8]; 6] = [
        b"",
        b"BMW service history, 2019 to 2024",
        b"\0\0\0\x01Bud1\0\0\x10\0",
        b"\0\0\0\x14ftypisom\0\0\x02\0mp41",
        b"<!doctype html><html><svg></svg></html>",
        b"%PDF-1.7",
    ];
    for file in others {
        assert_eq!(tile(file), Err(Error::NotAPicture));
    }
    assert_eq!(tile(b"8BPS\0\x01"), Err(Error::Unsupported("Photoshop".into())));
}

#[test]
fn limits_are_checked_from_the_header() {
    let decode_with_declared_side = |side: u16| {
        let mut gif = fixture("alpha.gif");
        gif[6..10].copy_from_slice(&side.to_le_bytes().repeat(2));
        tile(&gif).unwrap_err()
    };
    assert_eq!(
        decode_with_declared_side(60_000),
        Error::TooManyPixels { width: 60_000, height: 60_000, limit: 128 }
    );
    assert_eq!(
        decode_with_declared_side(11_000),
        Error::TooMuchMemory { limit: LIMITS.memory_bytes }
    );

    let strict = Decoder::new(DecodeLimits { file_bytes: 100, ..LIMITS });
    let refusal = strict.decode(&fixture("alpha.png"), request(Size::ONE, CENTRE));
    assert_eq!(refusal.unwrap_err(), Error::FileTooLarge { limit: 100 });
}
