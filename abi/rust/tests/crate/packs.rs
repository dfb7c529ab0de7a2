//! Making, editing, saving and sharing packs.

use crate::reference::*;
use nkernels::*;

fn unpack<T: Sampled>(rows: &impl Rows<Element = T>) -> Vec<Vec<f64>> {
    decode(&convert::<T>(rows, Options::new()).unwrap())
}

fn follow_a_list_of_rows<T: Sampled>() -> Result<()> {
    let mut random = Random(6);
    let mut packed = DotsPackedMatrix::<T>::empty(13)?;
    let mut model = Vec::new();
    for _ in 0..300 {
        let source = sample::<T>(random.bits(), random.bits() as usize % 20, 13);
        let (rows, at) = (decode(&source), random.bits() as usize % (model.len() + 2));
        match random.bits() % 8 {
            0 => {
                packed.truncate(at);
                model.truncate(at);
            }
            1 if at < model.len() => {
                packed.swap_remove(at)?;
                model.swap_remove(at);
            }
            1 => assert_eq!(status(packed.swap_remove(at)), Status::OutOfRange),
            2 if at + rows.len() <= model.len() => {
                packed.replace(at, &source, Options::new())?;
                model[at..at + rows.len()].clone_from_slice(&rows);
            }
            2 => assert_eq!(status(packed.replace(at, &source, Options::new())), Status::OutOfRange),
            3 => packed.set_capacity(model.len() + at)?,
            4 => {
                packed.pack_into(&source, Options::new())?;
                model = rows;
            }
            _ => {
                packed.append(&source, Options::new())?;
                model.extend(rows);
            }
        }
        assert_eq!(unpack(&packed), model);
        assert_eq!(packed.as_bytes().len(), DotsPackedMatrix::<T>::pack_size(packed.capacity(), 13)?);
    }
    Ok(())
}

#[test]
fn edits_match_a_list_of_rows() -> Result<()> {
    follow_a_list_of_rows::<f32>()?;
    follow_a_list_of_rows::<I4x2>()?;
    follow_a_list_of_rows::<U1x8>()
}

#[test]
fn transposed_converted_and_ranged_packs_hold_the_right_rows() -> Result<()> {
    let source = sample::<i8>(1, 40, 7);
    let columns = convert::<i8>(&source.view().transposed()?, Options::new())?;
    let packed = DotsPackedMatrix::new_transposed(&columns.view(), Options::new())?;
    assert_eq!(packed.as_bytes(), pack(&source).as_bytes());
    assert_eq!(unpack(&DotsPackedMatrix::<F16>::converted(&packed, Options::new())?), decode(&source));
    assert_eq!(unpack(&packed.row_range(3..)?.row_range(2..=30)?), decode(&source)[5..=33]);
    let ranged = dots(&source, &packed.row_range(5..37)?, Options::new())?;
    assert_eq!(ranged, dots(&source, &source.view().row_range(5..37)?, Options::new())?);
    assert_eq!(status(packed.row_range(..41)), Status::OutOfRange);
    assert_eq!(format!("{packed:?}"), "Packed<i8>(40 x 7, capacity 40)");
    assert_eq!(packed.format_version(), 1);
    Ok(())
}

#[test]
fn bytes_from_outside_are_checked() -> Result<()> {
    let load = |bytes: &[u8], verify| DotsPackedMatrix::<F16>::from_bytes(bytes, verify, Options::new());
    let mut packed = pack(&sample::<F16>(1, 20, 9));
    assert_eq!(status(load(packed.as_bytes(), Verify::Full)), Status::PackUnsealed);
    load(packed.as_bytes(), Verify::Structure)?;
    packed.seal(Options::new())?;
    packed.verify(Verify::Full, Options::new())?;

    let mut bytes = packed.as_bytes().to_vec();
    assert_eq!(load(&bytes, Verify::Full)?.as_bytes(), bytes);
    assert_eq!(status(DotsPackedRef::<Bf16>::from_bytes(&bytes, Verify::Full, Options::new())), Status::TypeMismatch);
    assert!((0..bytes.len()).all(|length| load(&bytes[..length], Verify::Structure).is_err()));
    assert_eq!(status(load(&bytes[..200], Verify::Full)), Status::PackTruncated);
    assert_eq!(status(load(&bytes[1..], Verify::Full)), Status::NotAPack);
    bytes[200] ^= 1;
    assert_eq!(status(load(&bytes, Verify::Full)), Status::PackCorrupt);
    Ok(())
}

#[test]
fn borrowed_packs_work_in_place_at_any_address() -> Result<()> {
    let source = sample::<f32>(1, 20, 9);
    let mut memory = vec![0xA5; DotsPackedMut::<f32>::pack_size(40, 9)? + 2];
    let odd = 1 - memory.as_ptr() as usize % 2;
    let bytes = &mut memory[odd..];
    assert_eq!(
        status(DotsPackedMut::<f32>::pack(&mut bytes[..200], &source, 0, Options::new())),
        Status::BufferTooSmall
    );
    DotsPackedMut::<f32>::pack(bytes, &source, 0, Options::new())?;

    let mut packed = DotsPackedMut::<f32>::from_bytes(bytes, Verify::Structure, Options::new())?;
    assert_eq!(status(packed.append(&source, Options::new())), Status::BufferTooSmall);
    assert_eq!(status(packed.reserve(100)), Status::BufferTooSmall);
    assert_eq!(status(packed.split()), Status::InvalidOption);
    packed.reserve(20)?;
    packed.view_mut().append(&source, Options::new())?;
    packed.seal(Options::new())?;

    let shared = DotsPackedRef::<f32>::from_bytes(bytes, Verify::Full, Options::new())?;
    assert_eq!(shared.view().as_ptr(), bytes.as_ptr());
    assert_eq!(unpack(&shared), [decode(&source), decode(&source)].concat());
    Ok(())
}

#[test]
fn a_pack_is_never_left_half_written() {
    let (source, other) = (sample::<f32>(1, 40, 9), sample::<f32>(2, 40, 9));
    let mut packed = pack(&source);
    let mut cancel = |_| std::ops::ControlFlow::Break(());
    assert_eq!(status(DotsPackedMatrix::new(&source, Options::new().part(1, 2))), Status::InvalidOption);
    assert_eq!(status(DotsPackedMatrix::new(&source, Options::new().progress(&mut cancel))), Status::Cancelled);
    assert_eq!(status(packed.pack_into(&other, Options::new().part(0, 2))), Status::InvalidOption);
    assert_eq!(status(packed.pack_into(&other, Options::new().progress(&mut cancel))), Status::InvalidOption);
    assert_eq!(status(packed.append(&sample::<f32>(2, 1, 8), Options::new())), Status::ShapeMismatch);
    assert_eq!(packed.as_bytes(), pack(&source).as_bytes());
}

#[test]
fn readers_see_only_complete_rows_beside_an_appender() -> Result<()> {
    fn crosses_threads<T: Send + Sync>(value: T) -> T {
        value
    }
    let source = sample::<i8>(1, 300, 40);
    let expected = decode(&source);
    let mut packed = crosses_threads(DotsPackedMatrix::<i8>::empty(40)?);
    packed.reserve(300)?;
    let (mut appender, reader) = packed.split()?;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for row in 0..300 {
                appender.append(&source.view().row_range(row..=row).unwrap(), Options::new()).unwrap();
                std::thread::yield_now();
            }
        });
        for _ in 0..100 {
            assert!(expected.starts_with(&unpack(&reader.snapshot())));
        }
    });
    assert_eq!(status(appender.append(&source, Options::new())), Status::BufferTooSmall);
    assert_eq!(unpack(&reader.snapshot()), expected);
    Ok(())
}
