//! Threads in every form give the same bits, and the user's callbacks cannot upset the library.

use crate::reference::*;
use nkernels::*;
use std::cell::Cell;
use std::ops::ControlFlow;
use std::panic::{catch_unwind, AssertUnwindSafe};

/// Large enough for the library to want several workers.
fn product(options: Options) -> Result<Matrix<f64>> {
    dots(&sample::<f32>(1, 150, 200), &sample::<f32>(2, 300, 200), options)
}

struct Host<F>(F);

impl<F: Fn(usize, &(dyn Fn() + Sync))> Executor for Host<F> {
    fn threads(&self) -> usize {
        3
    }

    fn run(&self, count: usize, task: &(dyn Fn() + Sync)) {
        (self.0)(count, task)
    }
}

fn host(run: impl Fn(usize, &(dyn Fn() + Sync))) -> impl Executor {
    Host(run)
}

fn panic_of<T>(body: impl FnOnce() -> T) -> &'static str {
    *catch_unwind(AssertUnwindSafe(body)).err().expect("a panic").downcast().unwrap()
}

#[test]
fn a_pool_gives_the_same_bits() -> Result<()> {
    let (pool, expected) = (Pool::new(3)?, product(Options::new())?);
    assert_eq!((pool.threads(), Pool::new(0)?.threads()), (3, default_threads()));
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| assert_eq!(product(Options::new().pool(&pool)).unwrap(), expected));
        }
    });
    release_scratch();
    assert!(Pool::new(sys::NK_MAX_THREADS + 1).is_err());
    Ok(())
}

#[test]
fn a_host_gives_the_same_bits_however_often_it_calls_the_task() -> Result<()> {
    let expected = product(Options::new())?;
    for calls in [0, 1, 3, 7] {
        let asked = Cell::new(0);
        let threads = host(|count, task| {
            asked.set(count);
            std::thread::scope(|scope| (0..calls).for_each(|_| drop(scope.spawn(task))));
        });
        assert_eq!(product(Options::new().executor(&threads))?, expected);
        assert_eq!(asked.get(), 3);
    }
    Ok(())
}

#[test]
fn parts_add_up_to_the_whole() -> Result<()> {
    let (first, second) = (product(Options::new().part(0, 2))?, product(Options::new().part(1, 2))?);
    let sums: Vec<f64> = first.as_slice().iter().zip(second.as_slice()).map(|(a, b)| a + b).collect();
    assert_eq!(sums, product(Options::new())?.into_vec());
    Ok(())
}

#[test]
fn progress_rises_to_one_on_the_calling_thread_and_can_cancel() -> Result<()> {
    let (pool, caller, mut reports) = (Pool::new(3)?, std::thread::current().id(), Vec::new());
    product(Options::new().pool(&pool).progress(&mut |done| {
        assert_eq!(std::thread::current().id(), caller);
        reports.push(done);
        ControlFlow::Continue(())
    }))?;
    assert!(reports.windows(2).all(|pair| pair[0] <= pair[1]) && reports.last() == Some(&1.0));
    assert_eq!(status(product(Options::new().progress(&mut |_| ControlFlow::Break(())))), Status::Cancelled);
    Ok(())
}

#[test]
fn panics_continue_after_the_library_has_returned() -> Result<()> {
    let pool = Pool::new(3)?;
    assert_eq!(panic_of(|| product(Options::new().pool(&pool).progress(&mut |_| panic!("progress")))), "progress");
    assert_eq!(product(Options::new().pool(&pool))?, product(Options::new())?);

    let (broken, source) = (host(|_, _| panic!("executor")), sample::<f32>(1, 2000, 200));
    let mut packed = pack(&sample::<f32>(2, 2000, 200));
    assert_eq!(panic_of(|| packed.pack_into(&source, Options::new().executor(&broken))), "executor");
    assert!(packed.as_bytes() == pack(&source).as_bytes());
    Ok(())
}
