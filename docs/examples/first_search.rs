//! Packs vectors as bf16, searches them with f32 queries, then searches again from the pack's saved bytes.

use nkernels::{
    Angular, Bf16, DotsPackedMatrix, DotsPackedRef, Options, Pool, Search, Verify, View,
};

fn main() -> nkernels::Result<()> {
    // 360 directions in the plane, one for each degree.
    let direction = |degrees: f32| [degrees.to_radians().cos(), degrees.to_radians().sin()];
    let vectors: Vec<f32> = (0..360u16)
        .flat_map(|degrees| direction(degrees.into()))
        .collect();
    let mut packed =
        DotsPackedMatrix::<Bf16>::converted(&View::new(&vectors, 360, 2)?, Options::new())?;

    let pool = Pool::new(0)?; // as many threads as this process may use
    let query = direction(90.3);
    let queries = View::new(&query, 1, 2)?;
    let best = Search::new(Angular).run(&queries, &packed, 3, Options::new().pool(&pool))?;
    println!("nearest: {:?}, at {:?}", &best.ids[0], &best.values[0]);
    assert_eq!(best.ids[0], [90, 91, 89]);

    // Sealed bytes can go to a file, and be searched in place wherever it is read or mapped.
    packed.seal(Options::new())?;
    let saved = packed.as_bytes().to_vec();
    let loaded = DotsPackedRef::<Bf16>::from_bytes(&saved, Verify::Full, Options::new())?;
    assert_eq!(
        Search::new(Angular).run(&queries, &loaded, 3, Options::new())?,
        best
    );
    Ok(())
}
