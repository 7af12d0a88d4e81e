use super::*;

fn photo() -> CropFrame {
    CropFrame::new((401, 200), CropSizing::with_own_aspect(1))
}

fn square(x: f64, y: f64, side: f64) -> Area {
    Area { x, y, width: side, height: side }
}

#[test]
fn a_new_frame_is_centred() {
    assert_eq!(photo().window(), Area::centred((401, 200), (64, 64)));
}

#[test]
fn the_picture_cannot_be_dragged_out_of_the_frame() {
    assert_eq!(photo().moved(9.0, 9.0).window(), square(0.0, 0.0, 200.0));
    assert_eq!(photo().moved(-9.0, -9.0).window(), square(201.0, 0.0, 200.0));
}

#[test]
fn the_point_under_the_pointer_stays_there_while_zooming() {
    assert_eq!(photo().zoomed(2.0, (-0.5, -0.5)).window(), square(100.0, 0.0, 100.0));
}

#[test]
fn the_chosen_part_stays_in_the_frame_when_the_picture_turns() {
    let left_end = photo().moved(9.0, 0.0);
    assert_eq!(left_end.turned(RotateFlip::ANTICLOCKWISE).window(), square(0.0, 201.0, 200.0));
    assert_eq!(left_end.turned(RotateFlip::FLIP_HORIZONTAL).window(), square(201.0, 0.0, 200.0));
}

#[test]
fn the_pictures_own_aspect_ratio_rotates_with_it_but_a_chosen_one_does_not() {
    let turned = |sizing| photo().resized(sizing).turned(RotateFlip::CLOCKWISE).size();
    assert_eq!(turned(CropSizing::with_own_aspect(12)), Size::new(6, 12));
    let chosen = CropSizing::exactly(Size::new(3, 2));
    assert_eq!(turned(chosen), Size::new(3, 2));
    assert_eq!(turned(CropSizing { side: 9, ..chosen }), Size::new(9, 6));
}

#[test]
fn a_fitted_picture_stays_whole_in_another_shape() {
    let window = photo().fitted().resized(CropSizing::exactly(Size::new(1, 3))).window();
    assert_eq!((window.x, window.width.round(), window.height.round()), (0.0, 401.0, 1203.0));
}

/// Returns a 200×100 drawing on transparency, which covers these columns, and its frame.
fn drawing(columns: std::ops::Range<u32>) -> (CropFrame, Overview) {
    let pixel = |index: u32| [0, 0, 0, if columns.contains(&(index % 200)) { 255 } else { 0 }];
    let overview = Overview::new((200, 100), (0..200 * 100).flat_map(pixel).collect());
    (CropFrame::new((200, 100), CropSizing::with_own_aspect(1)).arranged(&overview), overview)
}

#[test]
fn the_automatic_crop_follows_a_turn_and_a_new_shape() {
    let (frame, overview) = drawing(0..100);
    assert_eq!(frame.window(), square(0.0, 0.0, 100.0));
    let turned = frame.turned(RotateFlip::ANTICLOCKWISE).arranged(&overview);
    assert_eq!(turned.window(), square(0.0, 100.0, 100.0));
    let narrow = frame.resized(CropSizing::exactly(Size::new(1, 2))).arranged(&overview);
    assert_eq!(narrow.window(), Area::around((200, 100), (1, 2)));
    assert!(!turned.is_deliberate() && !narrow.is_deliberate());
}

#[test]
fn a_wide_drawing_is_fitted_until_fill_is_pressed() {
    let (frame, overview) = drawing(10..190);
    assert_eq!(frame.window(), square(0.0, -50.0, 200.0));
    let filled = frame.filled().resized(CropSizing::exactly(Size::new(2, 2))).arranged(&overview);
    assert_eq!(filled.window(), square(50.0, 0.0, 100.0));
}

#[test]
fn only_moving_or_zooming_trims_the_picture_and_fill_or_fit_undoes_that() {
    let (frame, overview) = drawing(0..100);
    assert!(!frame.moved(0.3, 0.3).is_deliberate(), "the picture cannot move that way");
    let moved = frame.moved(-0.5, 0.0).turned(RotateFlip::FLIP_VERTICAL).arranged(&overview);
    assert_eq!(moved.kept_area(), square(50.0, 0.0, 100.0));
    assert!(frame.zoomed(1.1, (0.0, 0.0)).is_trimmed());
    assert!(!moved.filled().is_trimmed() && !moved.fitted().is_trimmed());
    assert_eq!(moved.filled().arranged(&overview).window(), frame.window());
}

#[test]
fn a_cell_is_square_and_has_margins_only_if_the_wall_fits_its_pictures() {
    let (frame, overview) = drawing(10..190);
    let in_cell = |frame: CropFrame, fit| frame.in_cell(4, fit).arranged(&overview);
    assert_eq!(in_cell(frame, CellFit::Fill).size(), Size::new(4, 4));
    assert_eq!(in_cell(frame, CellFit::Fill).window(), square(50.0, 0.0, 100.0));
    assert_eq!(in_cell(frame, CellFit::Fit).window(), square(0.0, -50.0, 200.0));
    let moved = in_cell(frame, CellFit::Fill).moved(-0.2, 0.0);
    assert_eq!(in_cell(moved, CellFit::Fit), moved);
}
