//! A small copy of a picture, from which its automatic crop is chosen.

use tilewall_shared::{
    appearance::RgbaView,
    crop::{Area, Pixels, RotateFlip, automatic},
};

#[derive(Clone)]
pub struct Overview {
    size: Pixels,
    rgba: Vec<u8>,
}

impl Overview {
    /// `rgba` is the whole upright picture, at up to [`automatic::OVERVIEW_SIDE`].
    pub fn new(size: Pixels, rgba: Vec<u8>) -> Self {
        Self { size, rgba }
    }

    /// Returns the automatic crop to `shape` of a picture that has the size `picture` after `turn`.
    pub(super) fn choose_window(&self, turn: RotateFlip, picture: Pixels, shape: Pixels) -> Area {
        if !automatic::needs_choice(picture, shape) {
            return Area::centred(picture, shape);
        }
        automatic::choose_window(self.turned(turn).view(), picture, shape)
    }

    pub fn view(&self) -> RgbaView<'_> {
        RgbaView::new(self.size, &self.rgba)
    }

    fn turned(&self, turn: RotateFlip) -> Self {
        let (size, pixels) = (turn.apply_to_size(self.size), self.view().pixels);
        let pixel = |index: u32| {
            let (x, y) = ((index % size.0).into(), (index / size.0).into());
            let from = turn.inverse().apply_to_area(Area { x, y, width: 1.0, height: 1.0 }, size);
            pixels[from.y as usize * self.size.0 as usize + from.x as usize]
        };
        Self { size, rgba: (0..size.0 * size.1).flat_map(pixel).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pixels_turn_with_the_picture() {
        let overview = Overview::new((3, 2), (1..=6).flat_map(|value| [value; 4]).collect());
        let turned = |turn| Vec::from_iter(overview.turned(turn).rgba.into_iter().step_by(4));
        assert_eq!(turned(RotateFlip::CLOCKWISE), [4, 1, 5, 2, 6, 3]);
        assert_eq!(turned(RotateFlip::FLIP_HORIZONTAL), [3, 2, 1, 6, 5, 4]);
    }
}
