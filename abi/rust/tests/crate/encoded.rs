//! Encoded matrices and their packs, against values decoded in plain Rust.

use crate::reference::*;
use nkernels::*;

#[test]
fn gguf_bytes_are_read_in_place() -> Result<()> {
    let info = "Q4_K".parse::<Gguf>()?.info()?;
    assert_eq!(info, GgufInfo { name: "Q4_K", block_elements: 256, block_bytes: 144, left_block: 256 });
    assert_eq!(status("Q4\0K".parse::<Gguf>()), Status::UnsupportedType);

    let (bytes, values) = q8_0(5);
    let view = EncodedView::gguf(Gguf::Q8_0, &bytes, 5, 32)?;
    assert_eq!(dequantized(&view), values);
    let inner = view.row_range(1..)?.row_range(1..3)?;
    drop(view);
    assert_eq!(decode(&gather_rows::<f32>(&inner, &[1, 0], Options::new())?), [&values[3][..], &values[2][..]]);
    assert_eq!(status(gather_rows::<f32>(&inner, &[2], Options::new())), Status::OutOfRange);
    assert_eq!(status(inner.row_range(..3)), Status::OutOfRange);

    for (length, rows, depth) in [(169, 5, 32), (170, 6, 32), (170, 4, 32), (170, 5, 31), (0, 1, 32)] {
        assert_eq!(status(EncodedView::gguf(Gguf::Q8_0, &bytes[..length], rows, depth)), Status::ShapeMismatch);
    }
    // 34 bytes times these rows wrap around to 170.
    assert!(EncodedView::gguf(Gguf::Q8_0, &bytes, usize::MAX / 2 + 6, 32).is_err());
    assert_eq!(status(EncodedView::gguf(Gguf(15), &bytes[..66], 1, 256)), Status::UnsupportedType);
    Ok(())
}

/// `value(code, row, column)` of each code.
fn mapped<T: Sampled>(codes: &Matrix<T>, value: impl Fn(f64, usize, usize) -> f64) -> Vec<Vec<f64>> {
    let row = |(row, codes): (usize, Vec<f64>)| codes.iter().zip(0..).map(|(&code, at)| value(code, row, at)).collect();
    decode(codes).into_iter().enumerate().map(row).collect()
}

#[test]
fn borrowed_parts_stand_for_their_values() -> Result<()> {
    let (codes, scales) = (sample::<E2m1x2>(1, 4, 21), sample::<E4m3>(2, 4, 2));
    let parts = EncodedParts::new(codes.view()).scales(scales.view()).global_scales(View::new(&[0.5, 4.0], 2, 1)?);
    let expected = mapped(&codes, |code, row, at| code * scales[row][at / 16].value(0) * [0.5, 4.0][row / 2]);
    assert_eq!(dequantized(&EncodedView::new(Format::NVFP4, parts)?), expected);
    assert_eq!(
        status(EncodedView::new(Format::NVFP4, parts.scales(scales.view().row_range(1..)?))),
        Status::ShapeMismatch
    );

    let (codes, zeros) = (sample::<U4x2>(3, 4, 21), sample::<u8>(4, 4, 2));
    let parts = EncodedParts::new(codes.view()).scales(scales.view()).zeros(zeros.view());
    let expected =
        mapped(&codes, |code, row, at| (code - zeros[row][at / 11].value(0)) * scales[row][at / 11].value(0));
    assert_eq!(dequantized(&EncodedView::new(Format::affine(Integer::U4, 11), parts)?), expected);
    assert_eq!(status(EncodedView::new(Format::affine(Integer::U4, 10), parts)), Status::ShapeMismatch);
    Ok(())
}

#[test]
fn a_codebook_may_be_any_operand() -> Result<()> {
    let (entries, indices) = (View::new(&[6f32, 1.0, -12.0, 4.0], 2, 2)?, View::new(&[1u8, 0, 1], 1, 3)?);
    let (packed, quantized) = (pack(&entries), quantize(&entries, Format::MXFP4, Options::new())?);
    let views = [
        EncodedView::codebook(indices, &entries)?,
        EncodedView::codebook(indices, &packed)?,
        EncodedView::codebook(indices, &quantized)?,
    ];
    for view in &views {
        assert_eq!(dequantized(view), [[-12.0, 4.0, 6.0, 1.0, -12.0, 4.0]]);
        assert_eq!(EncodedPackedMatrix::new(view, Options::new())?.format()?, Format::Codebook { block: 2 });
    }
    let beyond = EncodedView::codebook(View::new(&[2u8], 1, 1)?, &entries);
    assert_eq!(status(beyond.and_then(|view| convert::<f32>(&view, Options::new()))), Status::OutOfRange);
    Ok(())
}

#[test]
fn every_format_quantizes_and_packs() -> Result<()> {
    use {Scaling::*, SmallFloat::*};
    let source = sample::<f32>(1, 3, 41);
    let custom = |exponent_bits, mantissa_bits| Custom { exponent_bits, mantissa_bits, bias_offset: 1 };
    let scaled = |code, scaling, block| Format::Scaled { code, scaling, block, global_scale: 0.0 };
    // For magnitudes up to 1: half a step of the top binade, or for `Mx` what saturation takes.
    let formats = [
        (scaled(E4m3, None, 0), 1.0 / 16.0),
        (scaled(E5m2, Tensor, 0), 1.0 / 8.0),
        (scaled(E4m3Fnuz, Row, 0), 1.0 / 16.0),
        (scaled(E5m2Fnuz, MxCeiling, 32), 1.0 / 8.0),
        (scaled(E2m3, Mx, 7), 1.0 / 16.0),
        (scaled(E3m2, Nvfp4, 16), 1.0 / 8.0),
        (scaled(E2m1, Mx, 32), 1.0 / 4.0),
        (scaled(custom(1, 2), Row, 0), 1.0 / 8.0),
        (scaled(custom(2, 2), Row, 0), 1.0 / 8.0),
        (Format::affine(Integer::I4, 8), 1.0 / 14.0),
        (Format::affine(Integer::U4, 41), 1.0 / 15.0),
        (Format::affine(Integer::I8, 32), 1.0 / 254.0),
        (Format::affine(Integer::U8, 5), 1.0 / 255.0),
    ];
    for (format, error) in formats {
        let quantized = quantize(&source, format, Options::new())?;
        assert_close(convert(&quantized, Options::new())?.as_slice(), &decode(&source).concat(), error);
        let packed = EncodedPackedMatrix::new(&quantized, Options::new())?;
        assert_eq!((packed.format()?, dequantized(&packed)), (format, dequantized(&quantized)));
        for (rows, depth) in [(0, 5), (2, 0)] {
            assert_eq!(quantize(&Matrix::<f32>::zeros(rows, depth)?, format, Options::new())?.shape(), (rows, depth));
        }
    }
    assert_eq!(status(quantize(&source, Format::Gguf(Gguf::Q4_K), Options::new())), Status::UnsupportedType);
    assert_eq!(status(quantize(&source, Format::Gguf(Gguf::Q4_0), Options::new())), Status::ShapeMismatch);
    assert_eq!(status(quantize(&source, Format::MXFP4, Options::new().part(0, 2))), Status::InvalidOption);
    Ok(())
}

#[test]
fn quantized_parts_can_be_read_or_written_in_place() -> Result<()> {
    let source = View::new(&[6f32, 1.0, -12.0, 4.0], 2, 2)?;
    let format = Format::Scaled { code: SmallFloat::E2m1, scaling: Scaling::Nvfp4, block: 0, global_scale: 0.5 };
    let given = quantize(&source, format, Options::new())?;
    assert_eq!((given.format(), given.codes().as_slice()), (Format::NVFP4, &[0x27, 0x4F][..]));
    assert_eq!(given.scale_codes().unwrap().as_slice(), [0x40, 0x48]);
    assert_eq!(given.global_scales().unwrap().as_slice(), [0.5]);
    assert_eq!(std::thread::spawn(move || dequantized(given.view())).join().unwrap(), dequantized(&source));

    let bank = Quantize::new(Format::scaled(SmallFloat::E2m1, Scaling::Tensor)).slabs(2);
    assert_eq!(bank.run(&source, Options::new())?.scales().unwrap().as_slice(), [1.0, 2.0]);
    assert_eq!(status(bank.zeros().run(&source, Options::new())), Status::InvalidOption);

    // The range of 15 gives a scale of 1.
    let (range, format) = (View::new(&[-3f32, 12.0], 1, 2)?, Format::affine(Integer::I4, 0));
    assert_eq!(Quantize::new(format).zeros().run(&range, Options::new())?.zeros().unwrap().as_slice(), [-5.0]);
    let (mut codes, mut scale, mut zero) = ([I4x2(0)], [0f32], [0f32]);
    let parts = EncodedPartsMut::new(ViewMut::new(&mut codes, 1, 2)?).scales(ViewMut::new(&mut scale, 1, 1)?);
    parts.zeros(ViewMut::new(&mut zero, 1, 1)?).quantize(&range, format, Options::new())?;
    assert_eq!((codes, scale, zero), ([I4x2(0x78)], [1.0], [-5.0]));
    Ok(())
}

#[test]
fn an_encoded_pack_is_sealed_saved_and_loaded() -> Result<()> {
    let (bytes, values) = q8_0(19);
    let view = EncodedView::gguf(Gguf::Q8_0, &bytes, 19, 32)?;
    let mut saved = vec![0; EncodedPackedMut::pack_size(&view)?];
    assert_eq!(status(EncodedPackedMut::pack(&mut saved[1..], &view, Options::new())), Status::BufferTooSmall);
    let mut packed = EncodedPackedMut::pack(&mut saved, &view, Options::new())?;
    assert_eq!(status(packed.verify(Verify::Full, Options::new())), Status::PackUnsealed);
    packed.seal(Options::new())?;

    let owned = EncodedPackedMatrix::from_bytes(&saved, Verify::Full, Options::new())?.try_clone()?;
    assert_eq!((owned.format()?, owned.as_bytes()), (Format::Gguf(Gguf::Q8_0), &saved[..]));
    let borrowed = EncodedPackedRef::from_bytes(&saved, Verify::Full, Options::new())?;
    assert_eq!(dequantized(&borrowed.row_range(15..)?), values[15..]);
    assert_eq!(dequantized(&pack(&borrowed)), values);
    assert_eq!(status(DotsPackedRef::<f32>::from_bytes(&saved, Verify::Full, Options::new())), Status::TypeMismatch);

    let load = |bytes: &[u8]| EncodedPackedMatrix::from_bytes(bytes, Verify::Structure, Options::new());
    let plain =
        load(EncodedPackedMatrix::new(&EncodedView::gguf(Gguf::F16, &[0, 0x40], 1, 1)?, Options::new())?.as_bytes())?;
    assert_eq!((plain.format()?, dequantized(&plain)), (Format::Gguf(Gguf::F16), vec![vec![2.0]]));
    assert_eq!(status(load(pack(&sample::<i8>(1, 2, 2)).as_bytes())), Status::TypeMismatch);
    Ok(())
}

/// Safe code can pass an encoded matrix wherever `f32` rows go, so none of these may read it as plain ones.
fn assert_refused(encoded: &impl Rows<Element = f32>) {
    let (plain, none) = (sample::<f32>(1, 2, 32), Options::new);
    let cache = AttentionPackedMatrix::new(&plain, &plain, 1, Slots::equal(1), none()).unwrap();
    assert!(dots(encoded, &plain, none()).is_err() && dots(&plain, encoded, none()).is_err());
    assert!(angulars(&plain, encoded, none()).is_err() && symmetric(Dot, encoded, none()).is_err());
    assert!(Search::new(Dot).run(&plain, encoded, 1, none()).is_err());
    assert!(Search::new(Dot).run(encoded, &plain, 1, none()).is_err());
    assert!(Attend::new(1).run(encoded, &cache, none()).is_err());
    assert!(AttentionPackedMatrix::new(encoded, encoded, 1, Slots::equal(1), none()).is_err());
    assert!(Rope::new(1).run(sample::<f32>(1, 2, 64).view_mut(), encoded, encoded, none()).is_err());
    assert!(activate(Nonlinearity::Relu, encoded, none()).is_err() && route(encoded, 1, none()).is_err());
}

#[test]
fn other_calls_refuse_an_encoded_matrix() -> Result<()> {
    let quantized = quantize(&sample::<f32>(2, 2, 32), Format::MXFP4, Options::new())?;
    assert_refused(&quantized);
    assert_refused(&EncodedPackedMatrix::new(&quantized, Options::new())?);
    Ok(())
}
