//! Views reach exactly the units that they name, and no view reaches outside its slice.

use crate::reference::*;
use nkernels::*;

#[test]
fn every_small_layout_is_right_or_refused() {
    let data: Vec<u8> = (1..=12).collect();
    let mut random = Random(5);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut below = |limit: u64| (random.bits() % limit) as isize;
        let (rows, columns, start) = (below(4), below(4), below(13));
        let strides = Strides { start: start as usize, row: below(11) - 5, column: below(11) - 5 };
        let places: Vec<isize> =
            (0..rows * columns).map(|at| start + at / columns * strides.row + at % columns * strides.column).collect();
        let view = match View::strided(&data, rows as usize, columns as usize, strides) {
            Ok(view) => view,
            Err(error) => {
                let inside = places.iter().all(|place| (0..12).contains(place));
                assert_eq!(error.status(), if inside { Status::Stride } else { Status::BufferTooSmall });
                continue;
            }
        };
        accepted += usize::from(rows > 1 && columns > 1);
        let expected: Vec<u8> = places.iter().map(|&place| data[place as usize]).collect();
        assert_eq!(convert::<u8>(&view, Options::new()).unwrap().into_vec(), expected);

        let mut written = [0u8; 12];
        let target = ViewMut::strided(&mut written, rows as usize, columns as usize, strides).unwrap();
        convert_into(&view.transposed().unwrap(), target.transposed().unwrap(), Options::new()).unwrap();
        assert!(places.iter().all(|&place| written[place as usize] == data[place as usize]));
        assert_eq!(written.iter().filter(|&&unit| unit != 0).count(), places.len());
    }
    assert!(accepted > 300);
}

#[test]
fn huge_shapes_are_errors() {
    let data = [0f64; 4];
    assert_eq!(status(View::new(&data, usize::MAX / 2 + 3, 2)), Status::ShapeMismatch);
    for stride in [isize::MIN, isize::MAX] {
        let strides = Strides { start: usize::MAX, row: stride, column: stride };
        assert_eq!(status(View::strided(&data, usize::MAX, usize::MAX, strides)), Status::BufferTooSmall);
    }
    assert_eq!(status(Matrix::<f32>::zeros(usize::MAX, 2)), Status::SizeOverflow);
    assert_eq!(status(Matrix::<f32>::zeros(usize::MAX, 1)), Status::OutOfMemory);
    assert_eq!(status(View::new(&data, 4, 1).unwrap().row_range(..=usize::MAX)), Status::OutOfRange);
}

#[test]
fn narrow_types_count_elements_in_shapes_and_units_in_slices() -> Result<()> {
    let mut bytes = [0xFF; 4];
    let ones = View::new(&[1f32; 13], 1, 13)?;
    convert_into(&ones, ViewMut::new(U1x8::from_bits_mut(&mut bytes[..2]), 1, 13)?, Options::new())?;
    assert_eq!(bytes, [0xFF, 0x1F, 0xFF, 0xFF]);
    let units = U1x8::from_bits(&bytes);
    assert_eq!(status(View::new(units, 2, 17)), Status::ShapeMismatch);
    assert_eq!(status(View::new(units, 2, 13)?.transposed()), Status::Stride);
    assert_eq!(status(View::strided(units, 1, 13, Strides { start: 0, row: 0, column: 2 })), Status::Stride);
    Ok(())
}

#[test]
fn empty_shapes_are_valid() -> Result<()> {
    let no_depth = View::<f32>::new(&[], 2, 0)?;
    assert_eq!(dots(&no_depth, &pack(&no_depth), Options::new())?.as_slice(), [0.0; 4]);
    let no_rows = DotsPackedMatrix::<f32>::empty(3)?;
    assert_eq!(dots(&sample::<f32>(1, 2, 3), &no_rows, Options::new())?.shape(), (2, 0));
    Ok(())
}

#[test]
fn threads_write_the_halves_of_one_output() -> Result<()> {
    let (a, b) = (sample::<f32>(1, 9, 20), pack(&sample::<Bf16>(2, 33, 20)));
    let mut c = Matrix::zeros(9, 33)?;
    let mut whole = c.view_mut();
    let (top, bottom) = whole.reborrow().split_at_row(4)?;
    std::thread::scope(|scope| {
        scope.spawn(|| dots_into(&a.view().row_range(..4).unwrap(), &b, top, Options::new()).unwrap());
        scope.spawn(|| dots_into(&a.view().row_range(4..).unwrap(), &b, bottom, Options::new()).unwrap());
    });
    assert_eq!(status(whole.split_at_row(10)), Status::OutOfRange);
    assert_eq!(c, dots(&a, &b, Options::new())?);
    Ok(())
}
