//! Attention packs, each setting against a plain softmax, and merging.

use crate::reference::*;
use nkernels::*;
use std::ops::ControlFlow;

const HEADS: usize = 4;
const SHAPE: AttentionShape = AttentionShape { kv_heads: 2, key_depth: 4, value_depth: 3, segments: 3, tokens: 24 };
const KEY_OFFSETS: [u32; 4] = [0, 22, 23, 30];
const KEY_LENGTHS: [u32; 3] = [19, 0, 5];
const QUERY_OFFSETS: [u32; 4] = [0, 3, 4, 10];

/// Where a score is: the query's token, head and position, and the key's position.
struct At {
    token: usize,
    head: usize,
    position: i64,
    key: i64,
}

struct Batch<T> {
    queries: Matrix<f32>,
    keys: Matrix<T>,
    values: Matrix<T>,
    pack: AttentionPackedMatrix<T>,
}

fn slots() -> Slots<'static> {
    Slots::offsets(&KEY_OFFSETS).lengths(&KEY_LENGTHS)
}

fn ragged() -> Attend<'static> {
    Attend::new(HEADS).query_offsets(&QUERY_OFFSETS)
}

fn keep(seen: bool, score: f64) -> f64 {
    [f64::NEG_INFINITY, score][usize::from(seen)]
}

impl<T: Sampled + Attention> Batch<T> {
    fn new() -> Self {
        let (keys, values) = (sample(2, 30, 8), sample(3, 30, 6));
        let pack = AttentionPackedMatrix::new(&keys, &values, 2, slots(), Options::new()).unwrap();
        Self { queries: sample(1, 10, 16), keys, values, pack }
    }

    fn run(&self, attend: Attend) -> Result<Attended> {
        attend.run(&self.queries, &self.pack, Options::new())
    }

    /// Holds `found` against the softmax of `score(dot product, place)` and any `sinks`.
    #[track_caller]
    fn check(&self, found: &Attended, sinks: &[f32], tolerance: f64, score: impl Fn(f64, At) -> f64) {
        let (queries, keys, values) = (decode(&self.queries), decode(&self.keys), decode(&self.values));
        for (token, head) in (0..10).flat_map(|token| (0..HEADS).map(move |head| (token, head))) {
            let segment = QUERY_OFFSETS.iter().rposition(|&first| first as usize <= token).unwrap();
            let (first, length) = (KEY_OFFSETS[segment] as usize, KEY_LENGTHS[segment] as usize);
            let position = (token + length) as i64 - i64::from(QUERY_OFFSETS[segment + 1]);
            let products =
                keys[first..][..length].iter().map(|key| dot(&queries[token][head * 4..][..4], &key[head / 2 * 4..]));
            let scores = products.zip(0..).map(|(product, key)| score(product, At { token, head, position, key }));
            let scores: Vec<f64> = scores.chain(sinks.get(head).map(|&sink| sink.into())).collect();
            let rows: Vec<_> = values[first..][..length].iter().map(|value| &value[head / 2 * 3..]).collect();
            let (output, log_sum_exp) = softmax(&scores, &rows, 3);
            assert_close(&found.output[token][head * 3..][..3], &output, tolerance);
            assert_close(&found.log_sum_exp[token][head..][..1], &[log_sum_exp], tolerance);
        }
    }
}

#[test]
fn each_setting_matches_its_definition() -> Result<()> {
    let batch = Batch::<f32>::new();
    let (sinks, slopes) = ([0.5, -1.0, 2.0, 0.0], [0.5, 0.25, 0.125, 0.0]);
    let (bits, added) = (sample::<U1x8>(4, 10, 19), sample::<f64>(5, 10 * HEADS, 19));
    let seen = decode(&bits);
    let check = |attend, sinks: &[f32], score: &dyn Fn(f64, At) -> f64| {
        batch.check(&batch.run(attend).unwrap(), sinks, F32_ERROR, score)
    };
    check(ragged(), &[], &|product, _| product / 2.0);
    check(ragged().scale(0.0), &[], &|_, _| 0.0);
    check(ragged().causal().scale(-1.5), &[], &|product, at| keep(at.key <= at.position, product * -1.5));
    check(ragged().window(3, 1), &[], &|product, at| keep((-3..=1).contains(&(at.key - at.position)), product / 2.0));
    check(ragged().soft_cap(0.25).sinks(&sinks).slopes(&slopes), &sinks, &|product, at| {
        0.25 * (product * 2.0).tanh() - f64::from(slopes[at.head]) * (at.position - at.key).abs() as f64
    });
    check(ragged().mask(bits.view()), &[], &|product, at| keep(seen[at.token][at.key as usize] > 0.0, product / 2.0));
    check(ragged().mask(added.view()), &[], &|product, at| {
        product / 2.0 + added[at.token * HEADS + at.head][at.key as usize]
    });
    Ok(())
}

#[test]
fn narrow_caches_and_outputs() -> Result<()> {
    fn check<T: Sampled + Attention>(options: Options, tolerance: f64) -> Result<()> {
        let batch = Batch::<T>::new();
        batch.check(&ragged().run(&batch.queries, &batch.pack, options)?, &[], tolerance, |product, _| product / 2.0);
        let mut narrow = Matrix::<Bf16>::zeros(10, 12)?;
        ragged().run_into(&batch.queries, &batch.pack.view(), narrow.view_mut(), None, Options::new())?;
        assert_eq!(narrow, convert(&batch.run(ragged())?.output, Options::new())?);
        Ok(())
    }
    check::<F16>(Options::new().pool(&Pool::new(2)?), F32_ERROR)?;
    // Queries and weights may each be rounded to 8 bits, against values below 2.
    check::<Bf16>(Options::new().round_to_bf16(), 4.0 / 256.0)?;
    check::<E4m3>(Options::new().round_to_bf16(), 4.0 / 256.0)?;
    let rows = sample::<f32>(1, 2, 2);
    assert_eq!(status(dots(&rows, &rows, Options::new().round_to_bf16())), Status::InvalidOption);
    Ok(())
}

#[test]
fn shards_of_keys_merge() -> Result<()> {
    let batch = Batch::<f32>::new();
    let halves = [[1u8, 0].repeat(10), [0, 1].repeat(10)];
    let even = batch.run(ragged().mask(View::new(&halves[0], 1, 20)?))?;
    let odd = batch.run(ragged().mask(View::new(&halves[1], 1, 20)?))?;
    let merged = merge_attention(&[even.views(), odd.views()], Options::new())?;
    batch.check(&merged, &[], F32_ERROR, |product, _| product / 2.0);
    assert!(merge_attention::<f32>(&[], Options::new()).is_err());
    Ok(())
}

#[test]
fn a_pack_is_saved_loaded_and_reused() -> Result<()> {
    let Batch { keys, values, mut pack, .. } = Batch::<i8>::new();
    assert_eq!((pack.shape(), pack.tokens(), pack.lengths()?), (SHAPE, 24, KEY_LENGTHS.to_vec()));
    assert_eq!(pack.capacity(), AttentionPackedMatrix::<i8>::pack_size(SHAPE)?);
    assert_eq!(AttentionPackedMatrix::<i8>::peek_shape(pack.as_bytes())?, SHAPE);
    assert_eq!(status(pack.verify(Verify::Full, Options::new())), Status::PackUnsealed);

    let mut bytes = vec![7; pack.capacity() + 1];
    let mut borrowed = AttentionPackedMut::<i8>::pack(&mut bytes[1..], &keys, &values, 2, slots(), Options::new())?;
    borrowed.seal(Options::new())?;
    pack.seal(Options::new())?;
    assert_eq!(borrowed.as_bytes(), pack.try_clone()?.as_bytes());
    let load = |bytes: &[u8]| AttentionPackedMatrix::<i8>::from_bytes(bytes, Verify::Full, Options::new());
    assert_eq!(load(&bytes[1..])?.lengths()?, KEY_LENGTHS);
    assert_eq!(status(load(&bytes[1..bytes.len() - 1])), Status::PackTruncated);
    assert_eq!(status(AttentionPackedRef::<E4m3>::peek_shape(&bytes[1..])), Status::TypeMismatch);
    assert_eq!(
        status(DotsPackedRef::<i8>::from_bytes(&bytes[1..], Verify::Full, Options::new())),
        Status::TypeMismatch
    );
    assert_eq!(
        status(AttentionPackedRef::<i8>::peek_shape(crate::reference::pack(&keys).as_bytes())),
        Status::TypeMismatch
    );
    bytes[pack.capacity() / 2] ^= 1;
    assert_eq!(status(load(&bytes[1..])), Status::PackCorrupt);
    let short = AttentionPackedMut::<i8>::pack(&mut bytes[2..], &keys, &values, 2, slots(), Options::new());
    assert_eq!(status(short), Status::BufferTooSmall);

    pack.clear()?;
    assert_eq!(pack.shape(), AttentionShape { segments: 0, tokens: 0, ..SHAPE });
    assert_eq!(pack.as_bytes(), AttentionPackedMatrix::<i8>::with_capacity(SHAPE)?.as_bytes());
    pack.pack_into(&values, &keys, 1, Slots::equal(2), Options::new())?;
    assert_eq!((pack.lengths()?, pack.shape().key_depth), (vec![15, 15], 6));
    pack.pack_into(&keys, &values, 2, Slots::offsets(&[4, 6, 29]), Options::new())?;
    assert_eq!(pack.lengths()?, [2, 23]);
    Ok(())
}

#[test]
fn bad_arguments_are_errors_that_keep_the_pack() {
    let mut batch = Batch::<f32>::new();
    let bytes = batch.pack.as_bytes().to_vec();
    let mut repack =
        |kv_heads, slots, options| status(batch.pack.pack_into(&batch.keys, &batch.values, kv_heads, slots, options));
    let mut go_on = |_| ControlFlow::Continue(());
    assert_eq!(repack(2, Slots::offsets(&[]), Options::new()), Status::ShapeMismatch);
    assert_eq!(repack(2, slots().lengths(&[1, 1]), Options::new()), Status::ShapeMismatch);
    assert_eq!(repack(3, slots(), Options::new()), Status::ShapeMismatch);
    assert_eq!(repack(2, slots().lengths(&[1, u32::MAX, 1]), Options::new()), Status::OutOfRange);
    assert_eq!(repack(2, Slots::offsets(&[9, 3]), Options::new()), Status::OutOfRange);
    assert_eq!(repack(2, Slots::offsets(&[0, 31]), Options::new()), Status::OutOfRange);
    assert_eq!(repack(2, slots(), Options::new().part(0, 2)), Status::InvalidOption);
    assert_eq!(repack(2, slots(), Options::new().progress(&mut go_on)), Status::InvalidOption);
    assert_eq!(batch.pack.as_bytes(), bytes);

    let narrow = sample::<u8>(1, 1, 18);
    for attend in [
        ragged().query_offsets(&[0, 3, 10]),
        ragged().sinks(&[0.0; 3]),
        ragged().slopes(&[]),
        ragged().mask(narrow.view()),
    ] {
        assert_eq!(status(batch.run(attend)), Status::ShapeMismatch, "{attend:?}");
    }
    assert!(batch.run(ragged().query_offsets(&[0, 3, 4, 11])).is_err());
}

#[test]
fn caches_and_settings_cross_threads() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(AttentionPackedMatrix<Bf16>, AttentionPackedRef<i8>, Attend, PagedCache<E4m3>, PagedLayer<f32>)>();
    let batch = Batch::<F16>::new();
    let elsewhere = std::thread::scope(|scope| scope.spawn(|| batch.run(ragged())).join().unwrap());
    assert_eq!(elsewhere.unwrap(), batch.run(ragged()).unwrap());
}

#[test]
fn a_table_that_the_header_check_misses_is_refused_in_use() {
    let (batch, mut refused) = (Batch::<Bf16>::new(), 0);
    for (at, bit) in (0..256).flat_map(|at| [(at, 1), (at, 128)]) {
        let mut bytes = batch.pack.as_bytes().to_vec();
        bytes[at] ^= bit;
        if let Ok(pack) = AttentionPackedRef::<Bf16>::from_bytes(&bytes, Verify::Structure, Options::new()) {
            let outcome = ragged().run(&batch.queries, &pack, Options::new());
            match pack.lengths() {
                Ok(lengths) => assert_eq!(lengths.iter().sum::<u32>() as usize, pack.tokens(), "byte {at}"),
                Err(error) => {
                    assert_eq!([error.status(), status(outcome)], [Status::PackCorrupt; 2], "byte {at}");
                    refused += 1;
                }
            }
        }
    }
    assert!(refused > 0);
}

#[test]
fn a_strided_cache_gives_the_bits_of_its_pack() -> Result<()> {
    let (queries, keys, values) = (sample::<f32>(1, 10, 16), sample::<F16>(2, 30, 8), sample::<F16>(3, 30, 6));
    let pack = AttentionPackedMatrix::new(&keys, &values, 2, slots(), Options::new())?;
    let key_rows = KvRows::new(keys.as_slice(), [3, 30, 2, 4], [0, 8, 4])?;
    let cache = StridedCache::new(key_rows, KvRows::new(values.as_slice(), [3, 30, 2, 3], [0, 6, 3])?)?;
    let settings = Attend::new(HEADS).causal().query_offsets(&QUERY_OFFSETS);
    let expected = settings.run(&queries, &pack, Options::new())?;
    let cache = cache.key_lengths(&KEY_LENGTHS)?;
    assert_eq!(settings.run(&queries, &cache.key_offsets(&KEY_OFFSETS)?, Options::new())?, expected);
    let rows: Vec<i32> = KEY_OFFSETS[..3].iter().flat_map(|&first| (first as i32..).take(19)).collect();
    assert_eq!(settings.run(&queries, &cache.rows(&rows)?, Options::new())?, expected);

    assert_eq!(status(KvRows::new(keys.as_slice(), [3, 30, 2, 4], [1, 8, 4])), Status::BufferTooSmall);
    assert_eq!(status(KvRows::gguf(Gguf::Q8_0, &[0; 33], [1, 1, 1, 32], [0; 3])), Status::BufferTooSmall);
    assert_eq!(status(cache.rows(&rows[1..])), Status::ShapeMismatch);
    let block = [&[0x00, 0x38, 6][..], &[0; 31]].concat(); // a scale of 0.5
    let blocks = KvRows::gguf(Gguf::Q8_0, &block, [1, 1, 1, 32], [0; 3])?;
    let result = Attend::new(1).run(&sample::<f32>(4, 1, 32), &StridedCache::new(blocks, blocks)?, Options::new())?;
    assert_eq!(result.output.as_slice()[..2], [3.0, 0.0]);
    Ok(())
}
