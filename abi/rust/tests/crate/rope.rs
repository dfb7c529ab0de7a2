//! RoPE and its angles against their formulas.

use crate::reference::*;
use nkernels::*;

#[test]
fn angles_follow_their_formula() -> Result<()> {
    let (cosines, sines) = RopeAngles::new(100.0).run(3, 2, Options::new())?;
    assert_close(&cosines[2], &[2f64.cos(), 0.2f64.cos()], F32_ERROR);
    assert_close(&sines[1], &[1f64.sin(), 0.1f64.sin()], F32_ERROR);

    let angles = RopeAngles::new(100.0).positions(&[-3, 1_000_000]).factors(&[1.0, 4.0]).magnitude(2.0);
    let expected = [-3.0, -0.075, 1e6, 25e3].map(|angle: f64| 2.0 * angle.sin());
    assert_close(angles.run(2, 2, Options::new())?.1.as_slice(), &expected, F32_ERROR);
    assert_eq!(status(angles.run(3, 2, Options::new())), Status::ShapeMismatch);
    assert_eq!(status(angles.run(2, 3, Options::new())), Status::ShapeMismatch);
    Ok(())
}

#[test]
fn a_section_of_a_fused_buffer_rotates_in_place() -> Result<()> {
    let (before, cosines, sines) = (sample::<f32>(1, 3, 20), sample::<f32>(2, 3, 2), sample::<f32>(3, 3, 2));
    for (rope, pairs) in [(Rope::new(2), [(0, 2), (1, 3)]), (Rope::new(2).interleaved().first(2), [(2, 3), (4, 5)])] {
        let (mut found, mut expected) = (before.clone(), before.clone());
        rope.run(found.view_mut().column_range(5..17)?, &cosines, &sines, Options::new())?;
        for (row, head) in (0..3).flat_map(|row| [(row, 5), (row, 11)]) {
            for (pair, (low, high)) in pairs.into_iter().enumerate() {
                let (a, b) = (before[row][head + low], before[row][head + high]);
                expected[row][head + low] = a * cosines[row][pair] - b * sines[row][pair];
                expected[row][head + high] = a * sines[row][pair] + b * cosines[row][pair];
            }
        }
        assert_eq!(found, expected);
        assert_eq!(
            status(rope.run(found.view_mut().column_range(..14)?, &cosines, &sines, Options::new())),
            Status::ShapeMismatch
        );
    }
    assert_eq!(status(before.view().column_range(5..21)), Status::OutOfRange);
    assert_eq!(status(sample::<U1x8>(1, 1, 16).view().column_range(8..)), Status::Stride);
    Ok(())
}
