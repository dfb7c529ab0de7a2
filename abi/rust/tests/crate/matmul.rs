//! Fused and grouped matmul, against products in plain Rust.

use crate::reference::*;
use nkernels::*;

#[test]
fn bias_activation_and_output_types_apply_in_order() -> Result<()> {
    let (x, w, bias) = (sample::<f32>(1, 3, 20), sample::<Bf16>(2, 5, 20), sample::<F16>(3, 1, 5));
    let layer = Matmul::new().bias(bias.view()).activation(Nonlinearity::Relu);
    let sums = products(&decode(&x), &decode(&w));
    let expected: Vec<f64> =
        sums.iter().zip(decode(&bias)[0].iter().cycle()).map(|(sum, bias)| (sum + bias).max(0.0)).collect();
    let y = layer.run(&x, &pack(&w), Options::new().pool(&Pool::new(2)?))?;
    assert_close(y.as_slice(), &expected, F32_ERROR);

    let mut narrow = Matrix::<Bf16>::zeros(3, 5)?;
    layer.run_into(&x, &w, narrow.view_mut(), Options::new())?;
    assert_eq!(narrow, convert(&y, Options::new())?);
    let mut sum = Matrix::from_vec(vec![-1f32; 15], 3, 5)?;
    layer.run_into(&x, &w, sum.view_mut(), Options::new().accumulate())?;
    assert_eq!(sum.into_vec(), y.as_slice().iter().map(|value| value - 1.0).collect::<Vec<_>>());
    assert_eq!(status(layer.run(&x, &x, Options::new())), Status::ShapeMismatch);
    Ok(())
}

#[test]
fn operands_are_encoded_ahead_or_on_the_fly() -> Result<()> {
    let (x, (bytes, values)) = (sample::<f32>(1, 3, 32), q8_0(5));
    let w = EncodedView::gguf(Gguf::Q8_0, &bytes, 5, 32)?;
    assert_close(Matmul::new().run(&x, &w, Options::new())?.as_slice(), &products(&decode(&x), &values), F32_ERROR);

    let int8 = Matmul::new().precision(Precision::Int8);
    let rounded = quantize(&x, Format::affine(Integer::I8, Gguf::Q8_0.info()?.left_block), Options::new())?;
    let y = int8.run(&x, &w, Options::new())?;
    assert_close(y.as_slice(), &products(&dequantized(&rounded), &values), F32_ERROR);
    assert_eq!(int8.run(&rounded, &EncodedPackedMatrix::new(&w, Options::new())?, Options::new())?, y);

    let (w, fp8) = (sample::<f32>(2, 5, 32), Format::scaled(SmallFloat::E4m3, Scaling::Row));
    let (left, right) = (quantize(&x, fp8, Options::new())?, quantize(&w, Format::NVFP4, Options::new())?);
    let y = Matmul::new().x_format(fp8).w_format(Format::NVFP4).run(&x, &w, Options::new())?;
    assert_close(y.as_slice(), &products(&dequantized(&left), &dequantized(&right)), F32_ERROR);
    assert_eq!(Matmul::new().run(&left, &right, Options::new())?, y);
    Ok(())
}

#[test]
fn each_row_has_its_own_adapter() -> Result<()> {
    let (x, w) = (sample::<f32>(1, 3, 8), sample::<f32>(2, 5, 8));
    let factors = [2, 3].map(|rank| (sample::<f32>(rank as u64, rank, 8), sample::<F16>(7, 5, rank)));
    let packed = pack(&factors[1].0);
    let adapters = Adapters::new().with(&factors[0].0, &factors[0].1, 0.5).with(&packed, &factors[1].1, -1.0);
    let lora = Matmul::new().lora(&adapters);
    for (settings, ids) in [(lora, [0, 0, 0]), (lora.lora_ids(&[1, -1, 0]), [1, -1, 0])] {
        let y = settings.run(&x, &w, Options::new())?;
        for (at, row) in decode(&x).chunks(1).enumerate() {
            let mut expected = products(row, &decode(&w));
            if let Ok(id) = usize::try_from(ids[at]) {
                let added = products(&[products(row, &decode(&factors[id].0))], &decode(&factors[id].1));
                expected.iter_mut().zip(added).for_each(|(sum, added)| *sum += [0.5, -1.0][id] * added);
            }
            assert_close(&y[at], &expected, F32_ERROR);
        }
    }
    assert_eq!(status(lora.lora_ids(&[0, 1]).run(&x, &w, Options::new())), Status::ShapeMismatch);
    assert_eq!(status(lora.lora_ids(&[0, 1, 2]).run(&x, &w, Options::new())), Status::OutOfRange);
    let routing = Routing::new(View::new(&[0; 3], 3, 1)?);
    assert_eq!(status(lora.run_grouped(&x, &w, 5, routing, Options::new())), Status::InvalidOption);
    Ok(())
}

#[test]
fn slots_meet_their_experts() -> Result<()> {
    let (x, bias, (bytes, values)) = (sample::<f32>(1, 2, 32), sample::<f32>(2, 3, 4), q8_0(12));
    let (bank, layer) = (EncodedView::gguf(Gguf::Q8_0, &bytes, 12, 32)?, Matmul::new().bias(bias.view()));
    let (rows, biases) = (decode(&x), decode(&bias));
    let result = |row: usize, expert: usize, at: usize| dot(&rows[row], &values[4 * expert + at]) + biases[expert][at];

    let y = layer.run_grouped(&x, &bank, 4, Routing::new(View::new(&[2, -1, 0, 2], 2, 2)?), Options::new())?;
    let expected = [(0, 2), (1, 0), (1, 2)].map(|(row, expert)| [0, 1, 2, 3].map(|at| result(row, expert, at)));
    assert_close(y.as_slice(), &[expected[0], [0.0; 4], expected[1], expected[2]].concat(), F32_ERROR);

    let routed = route(&sample::<f32>(3, 2, 3), 2, Options::new())?;
    let share = |row: usize, slot: usize, at| {
        f64::from(routed.weights[row][slot]) * result(row, routed.ids[row][slot] as usize, at)
    };
    let expected: Vec<f64> = (0..8).map(|at| share(at / 4, 0, at % 4) + share(at / 4, 1, at % 4)).collect();
    assert_close(layer.run_grouped(&x, &bank, 4, routed.weighted(), Options::new())?.as_slice(), &expected, F32_ERROR);

    let beyond = Routing::new(View::new(&[0, 3], 2, 1)?);
    assert_eq!(status(layer.run_grouped(&x, &bank, 4, beyond, Options::new())), Status::OutOfRange);
    Ok(())
}

#[test]
fn a_bank_may_share_one_tensor_scale() -> Result<()> {
    // Under the second expert's scale of 1, E2M1 rounds 5 to 4.
    let (x, bank, first) = (View::new(&[1f32], 1, 1)?, View::new(&[5f32, 6.0], 2, 1)?, View::new(&[0], 1, 1)?);
    let layer = Matmul::new().w_format(Format::scaled(SmallFloat::E2m1, Scaling::Tensor));
    assert_eq!(layer.run_grouped(&x, &bank, 1, Routing::new(first), Options::new().bank_scale())?[0], [4.0]);
    Ok(())
}

#[test]
fn weights_are_quantized_for_the_fast_precision() -> Result<()> {
    let (x, w) = (sample::<f32>(1, 3, 64), sample::<f32>(2, 5, 64));
    let rounded = dequantized(&quantize(&x, Format::affine(Integer::I8, 32), Options::new())?);
    for format in [Format::Gguf(Gguf::Q8_0), Format::Gguf(Gguf::Q4_0), Format::affine(Integer::U4, 32), Format::MXFP4] {
        let weights = quantize(&w, format, Options::new())?;
        assert_close(convert(&weights, Options::new())?.as_slice(), &decode(&w).concat(), 0.25);
        let y = Matmul::new().precision(Precision::Fast).run(&x, &weights, Options::new())?;
        assert_close(y.as_slice(), &products(&rounded, &dequantized(&weights)), F32_ERROR);
    }
    let plain = EncodedPackedMatrix::new(&EncodedView::gguf(Gguf::F8_E4M3, &[0x40], 1, 1)?, Options::new())?;
    assert_eq!((plain.format()?, dequantized(&plain)), (Format::Gguf(Gguf::F8_E4M3), vec![vec![2.0]]));
    Ok(())
}
