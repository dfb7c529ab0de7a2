//! Integer products and convolutions against plain loops.

use crate::reference::{pack, sample, status};
use nkernels::*;

const MULTIPLIERS: [f32; 4] = [0.002, 0.001, 0.004, 0.02];
const BIAS: [i32; 4] = [-900, 0, 4000, 17];
const ZEROS: [i32; 3] = [120, -3, 100];

fn settings() -> Requantization<'static> {
    Requantization::new(&MULTIPLIERS).bias(&BIAS).zeros(ZEROS[0], ZEROS[1], ZEROS[2])
}

fn requantized(pairs: impl Iterator<Item = (u8, i8)>, column: usize) -> u8 {
    let sum: i32 = pairs.map(|(x, w)| (i32::from(x) - ZEROS[0]) * (i32::from(w) - ZEROS[1])).sum();
    (((sum + BIAS[column]) as f32 * MULTIPLIERS[column]).round() + ZEROS[2] as f32) as u8
}

/// Every coordinate of a box, in row-major order.
fn coordinates([n, c, h, w]: [usize; 4]) -> impl Iterator<Item = [usize; 4]> {
    (0..n * c * h * w).map(move |at| [at / (c * h * w), at / (h * w) % c, at / w % h, at % w])
}

#[test]
fn products_are_exact() -> Result<()> {
    let (x, w) = (sample::<u8>(1, 3, 21), sample::<i8>(2, 4, 21));
    let product = |at: usize| requantized(x[at / 4].iter().copied().zip(w[at % 4].iter().copied()), at % 4);
    let expected = Matrix::from_vec((0..12).map(product).collect(), 3, 4)?;
    assert_eq!(q_matmul(&x, &w, settings(), Options::new())?, expected);
    assert_eq!(q_matmul(&x, &pack(&w), settings(), Options::new())?, expected);
    for short in [settings().bias(&BIAS[..3]), Requantization::new(&MULTIPLIERS[..3])] {
        assert_eq!(status(q_matmul::<u8>(&x, &w, short, Options::new())), Status::ShapeMismatch);
    }

    let (odd, one) = (View::new(&[5i8, -1, 3], 3, 1)?, View::new(&[1u8], 1, 1)?);
    let halved = |options| q_matmul::<i8>(&odd, &one, Requantization::new(&[0.5]), options).map(Matrix::into_vec);
    assert_eq!(halved(Options::new())?, [3, -1, 2]);
    assert_eq!(halved(Options::new().ties_to_even())?, [2, 0, 2]);
    Ok(())
}

#[test]
fn convolutions_are_exact_in_every_order() -> Result<()> {
    let (extents, output) = ([2, 6, 7, 5], [2, 4, 3, 8]);
    let (x, w) = (&sample::<u8>(3, 12, 35), &sample::<i8>(4, 4, 18));
    let convolution = Convolution::new().strides(2, 1).dilations(1, 2).padding(1, 2, 0, 3);
    let pixel = |[image, out, row, column]: [usize; 4]| {
        let pairs = coordinates([1, 3, 3, 2]).enumerate().filter_map(|(tap, [_, channel, down, across])| {
            let (i, j) = ((2 * row + down).checked_sub(1)?, (column + 2 * across).checked_sub(2)?);
            (i < 7 && j < 5).then(|| (x[image * 6 + out / 2 * 3 + channel][i * 5 + j], w[out][tap]))
        });
        requantized(pairs, out)
    };
    let planes: Vec<u8> = coordinates(output).map(pixel).collect();
    let pixels: Vec<u8> = coordinates([2, 3, 8, 4]).map(|[n, h, w, c]| pixel([n, c, h, w])).collect();

    let filters = FilterPackedMatrix::new(ImageView::new(w.as_slice(), [4, 3, 3, 2], Order::Nchw)?, 2, Options::new())?;
    assert_eq!(convolution.output_shape(extents, filters.shape())?, output);
    let run = |x, settings| q_conv2d::<u8>(x, &filters, convolution, settings, Options::new());
    let nchw = ImageView::new(x.as_slice(), extents, Order::Nchw)?;
    assert_eq!(run(nchw, settings())?.as_slice(), planes);
    assert_eq!(status(run(nchw, settings().bias(&BIAS[..3]))), Status::ShapeMismatch);

    let last: Vec<u8> = coordinates([2, 7, 5, 6]).map(|[n, h, w, c]| x[n * 6 + c][h * 5 + w]).collect();
    let y = run(ImageView::new(&last, extents, Order::Nhwc)?, settings())?;
    assert_eq!((y.extents(), y.order(), y.into_vec()), (output, Order::Nhwc, pixels));

    let mut reversed = vec![0u8; planes.len()];
    let target = ImageViewMut::strided(&mut reversed, output, [-96, -24, -8, -1], 191)?;
    let source = ImageView::strided(&last, extents, [210, 1, 30, 6], 0)?;
    q_conv2d_into(source, &filters, convolution, settings(), target, Options::new())?;
    assert!(reversed.iter().rev().eq(&planes));
    Ok(())
}

#[test]
fn filters_are_sealed_saved_and_loaded() -> Result<()> {
    let filters = ImageView::new(&[2i8, -3], [2, 1, 1, 1], Order::Nchw)?;
    let mut bytes = vec![0; FilterPackedMut::pack_size(filters, 2)?];
    assert_eq!(status(FilterPackedMut::pack(&mut bytes[1..], filters, 2, Options::new())), Status::BufferTooSmall);
    FilterPackedMut::pack(&mut bytes, filters, 2, Options::new())?.seal(Options::new())?;
    let loaded = FilterPackedMatrix::<i8>::from_bytes(&bytes, Verify::Full, Options::new())?.try_clone()?;
    assert_eq!(loaded.shape(), FilterShape { extents: [2, 1, 1, 1], groups: 2 });
    let x = ImageView::new(&[1u8, 2, 3, 4], [1, 2, 1, 2], Order::Nchw)?;
    let y = q_conv2d::<i8>(x, &loaded.view(), Convolution::new(), Requantization::new(&[1.0]), Options::new())?;
    assert_eq!(y.as_slice(), [2, 4, -9, -12]);

    let plain = pack(&sample::<i8>(5, 2, 1));
    let mismatches = [
        status(FilterPackedRef::<u8>::from_bytes(&bytes, Verify::Full, Options::new())),
        status(DotsPackedRef::<i8>::from_bytes(&bytes, Verify::Full, Options::new())),
        status(FilterPackedRef::<i8>::from_bytes(plain.as_bytes(), Verify::Structure, Options::new())),
    ];
    assert_eq!(mismatches, [Status::TypeMismatch; 3]);
    Ok(())
}

#[test]
fn images_lie_inside_their_slice_and_apart() {
    let (data, extents) = ([0u8; 24], [1, 2, 3, 4]);
    assert_eq!(status(ImageView::new(&data[1..], extents, Order::Nhwc)), Status::ShapeMismatch);
    assert_eq!(status(ImageView::new(&data, [usize::MAX, 2, 1, 1], Order::Nchw)), Status::SizeOverflow);
    assert_eq!(status(ImageView::strided(&data, extents, [0, 12, 4, 1], 1)), Status::BufferTooSmall);
    assert_eq!(status(ImageView::strided(&data, extents, [0, -12, 4, 1], 11)), Status::BufferTooSmall);
    assert_eq!(status(ImageView::strided(&data, extents, [0, 11, 4, 1], 0)), Status::Stride);
    // The library would take four zeros for dense images, and read past the one element.
    assert_eq!(status(ImageView::strided(&data[..1], extents, [0; 4], 0)), Status::Stride);
    assert!(ImageView::strided(&data, extents, [isize::MIN, -12, 4, 1], 12).is_ok());
}
