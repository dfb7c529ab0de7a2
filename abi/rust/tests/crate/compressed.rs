//! Compressed packs: their estimates against plain loops, their edits, and their saved bytes.

use crate::reference::*;
use nkernels::*;

const DEPTH: usize = 64;

fn query() -> Matrix<Bf16> {
    sample(2, 1, DEPTH)
}

/// The estimate for each row, in the order of the rows.
fn estimates(vectors: &impl Vectors<Element = CompressedKind>) -> Vec<f32> {
    let best = Search::new(Estimated(Dot)).run(&query(), vectors, 64, Options::new()).unwrap();
    let mut found: Vec<_> = best.ids[0].iter().zip(&best.values[0]).filter(|(&id, _)| id >= 0).collect();
    found.sort_by_key(|(&id, _)| id);
    found.into_iter().map(|(_, &value)| value).collect()
}

#[test]
fn estimates_are_within_the_stated_error() -> Result<()> {
    let (rows, query) = (sample::<f32>(1, 50, DEPTH), &decode(&query())[0]);
    for (bits, error) in [(1, 0.76), (4, 0.11), (8, 0.011)] {
        let pack = CompressedPackedMatrix::new(&rows, bits, Some(&[0.0; DEPTH]), Options::new())?;
        let found = estimates(&pack);
        assert_eq!((pack.bits(), pack.shape(), found.len()), (bits, (50, DEPTH), 50));
        for (row, &estimate) in decode(&rows).iter().zip(&found) {
            let deviation = error * (dot(row, row) * dot(query, query) / DEPTH as f64).sqrt();
            assert!((f64::from(estimate) - dot(query, row)).abs() < 5.0 * deviation);
        }
        assert_eq!(estimates(&pack.row_range(10..)?.row_range(7..27)?), found[17..37]);
        assert_eq!(status(pack.row_range(..51)), Status::OutOfRange);
    }
    assert_eq!(status(CompressedPackedMatrix::new(&rows, 2, None, Options::new())), Status::InvalidOption);
    assert_eq!(status(CompressedPackedMatrix::new(&rows, 4, Some(&[0.0; 3]), Options::new())), Status::ShapeMismatch);
    Ok(())
}

#[test]
fn a_pack_grows_and_is_edited_around_its_center() -> Result<()> {
    let (rows, center) = (sample::<f32>(1, 50, DEPTH), sample::<f32>(3, 1, DEPTH));
    for bits in [1, 4, 8] {
        let mut bytes = vec![0; CompressedPackedRef::pack_size(bits, 50, DEPTH)?];
        let mut fixed = CompressedPackedMut::pack(&mut bytes, &rows, bits, Some(&center[0]), 0, Options::new())?;
        assert_eq!(status(fixed.reserve(100)), Status::BufferTooSmall);
        let (whole, mut pack) = (estimates(&fixed), CompressedPackedMatrix::empty(bits, &center[0])?);
        for first in (0..50).step_by(10) {
            pack.append(&rows.view().row_range(first..first + 10)?, Options::new())?;
        }
        pack.reserve(150)?;
        assert_eq!((pack.capacity(), &estimates(&pack)), (200, &whole));
        pack.replace(1, &rows.view().row_range(20..21)?, Options::new())?;
        pack.swap_remove(0)?;
        pack.truncate(3);
        assert_eq!(status(pack.append(&sample::<f32>(1, 1, 3), Options::new())), Status::ShapeMismatch);
        assert_eq!(estimates(&pack), [whole[49], whole[20], whole[2]]);
    }
    Ok(())
}

#[test]
fn removing_many_rows_reports_the_moves() -> Result<()> {
    let rows = sample::<f32>(1, 20, DEPTH);
    let (mut plain, mut compressed) = (pack(&rows), CompressedPackedMatrix::new(&rows, 4, None, Options::new())?);
    let (before, elements) = (estimates(&compressed), decode(&rows));
    assert_eq!([status(plain.remove(&[3, 20])), status(compressed.remove(&[-1]))], [Status::OutOfRange; 2]);
    assert_eq!(plain.remove(&[])?, []);

    let moves = [RowMove { from: 17, to: 2 }, RowMove { from: 19, to: 5 }];
    assert_eq!([plain.remove(&[18, 5, 2, 5])?, compressed.remove(&[18, 5, 2, 5])?], [moves; 2]);
    let origins = [0, 1, 17, 3, 4, 19, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16];
    assert_eq!(dequantized(&plain), origins.map(|row| elements[row].clone()));
    assert_eq!(estimates(&compressed), origins.map(|row| before[row]));
    Ok(())
}

fn bytes_keep_their_kind<Code: Element>() -> Result<()> {
    let (rows, options) = (sample::<f32>(1, 20, DEPTH), Options::new);
    let mut pack = CompressedPackedMatrix::new(&rows, 8 / Code::PER_UNIT, None, options())?;
    assert_eq!(status(CompressedPackedRef::from_bytes(pack.as_bytes(), Verify::Full, options())), Status::PackUnsealed);
    pack.seal(options())?;
    let (saved, expected) = (pack.as_bytes(), estimates(&pack));
    assert_eq!(estimates(&CompressedPackedRef::from_bytes(saved, Verify::Full, options())?), expected);
    assert_eq!(estimates(&CompressedPackedMatrix::from_bytes(saved, Verify::Full, options())?), expected);

    let plain = DotsPackedMatrix::<Code>::converted(&rows, options())?;
    let refusals = [
        status(DotsPackedRef::<Code>::from_bytes(saved, Verify::Full, options())),
        status(DotsPackedMatrix::<Code>::from_bytes(saved, Verify::Full, options())),
        status(EncodedPackedRef::from_bytes(saved, Verify::Full, options())),
        status(CompressedPackedRef::from_bytes(plain.as_bytes(), Verify::Structure, options())),
    ];
    assert_eq!(refusals, [Status::TypeMismatch; 4]);
    Ok(())
}

#[test]
fn compressed_bytes_load_only_as_compressed_and_plain_ones_only_as_plain() -> Result<()> {
    bytes_keep_their_kind::<U1x8>()?;
    bytes_keep_their_kind::<U4x2>()?;
    bytes_keep_their_kind::<u8>()
}

/// Programs written before there were compressed packs rely on both.
#[test]
fn a_search_infers_the_type_of_its_vectors_and_takes_it_explicitly() -> Result<()> {
    let (search, pack) = (Search::new(Dot), DotsPackedMatrix::converted(&query(), Options::new())?);
    let inferred = search.run(&query(), &pack.row_range(..)?, 1, Options::new())?;
    assert_eq!(inferred, search.run::<Bf16, Bf16>(&query(), &query(), 1, Options::new())?);
    let unnamed = DotsPackedMatrix::converted(&query(), Options::new())?;
    assert_eq!(search.run(&query(), &unnamed, 1, Options::new())?.ids[0], [0]);
    Ok(())
}
