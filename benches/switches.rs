//! One group per switch: the time that each of its compiled variants takes to reach a depth.
//!
//! The base is `darkthought`, or the shipped name or TOML file in `BENCH_BASE`; `BENCH_DEPTH`
//! changes the depth. An engine is built when its benchmark first runs, so a filter saves compiling.

// The program uses this module in full.
#[expect(dead_code)]
#[path = "../src/lab/games/subject/changes.rs"]
mod changes;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use criterion::{Bencher, Criterion, SamplingMode};
use darkswitch::forge::{BuildKind, BuildRequest, Forge, Snapshot};
use darkswitch::personality::{Settings, is_toml_path};

/// One search of the bench positions is long enough to be a sample by itself.
const SAMPLES: usize = 10;
const MEASUREMENT: Duration = Duration::from_secs(2);
const DEFAULT_DEPTH: u8 = 4;

fn conditions() -> Result<(Settings, u8), String> {
    let name = env::var("BENCH_BASE").unwrap_or_else(|_| "darkthought".to_owned());
    let base = if is_toml_path(&name) { Settings::load(&name) } else { Settings::shipped(&name) };
    let depth = env::var("BENCH_DEPTH").map_or(Ok(DEFAULT_DEPTH), |text| text.parse());
    Ok((base?, depth.map_err(|error| format!("BENCH_DEPTH: {error}"))?))
}

fn main() {
    let (base, depth) = &conditions().unwrap_or_else(|error| fail(&error));
    let criterion = Criterion::default().sample_size(SAMPLES).measurement_time(MEASUREMENT);
    let mut criterion = criterion.warm_up_time(Duration::from_millis(1)).configure_from_args();
    let mut variants = changes::each_switch(base);
    // `cargo test --all-targets` runs this too, and should not compile a hundred engines.
    if !env::args().any(|argument| argument == "--bench") {
        variants.truncate(1);
    }
    for family in variants.chunk_by(|left, right| left.key == right.key) {
        let key = family[0].key;
        let mut group = criterion.benchmark_group(key.name);
        group.sampling_mode(SamplingMode::Flat);
        let others = family.iter().map(|variant| (variant.value.clone(), &variant.settings));
        for (name, settings) in
            [(format!("{} (base)", base.value(key)), base)].into_iter().chain(others)
        {
            let mut binary = None;
            group.bench_function(name, |bencher| {
                drive(bencher, binary.get_or_insert_with(|| build(settings)).as_path(), *depth);
            });
        }
    }
    criterion.final_summary();
}

fn build(settings: &Settings) -> PathBuf {
    let snapshot = Snapshot::embedded();
    let request = BuildRequest::new(snapshot.source, settings, BuildKind::default());
    let forge = Forge::new(snapshot.checkout(), None);
    let built = forge.and_then(|forge| forge.build(&[request], &mut |_, _| ()));
    built.unwrap_or_else(|error| fail(&error)).remove(0)
}

fn drive(bencher: &mut Bencher, binary: &Path, depth: u8) {
    let once = |_| search_time(binary, depth).unwrap_or_else(|error| fail(&error));
    bencher.iter_custom(|runs| (0..runs).map(once).sum());
}

/// What the engine's own `bench` says, which leaves out the start of the process.
fn search_time(binary: &Path, depth: u8) -> Result<Duration, String> {
    let output = Command::new(binary).args(["bench", &depth.to_string()]).output();
    let output = output.map_err(|error| format!("cannot run {}: {error}", binary.display()))?;
    let text = String::from_utf8_lossy(&output.stdout);
    let last_line = text.lines().last().unwrap_or_default();
    let figures: Vec<f64> = last_line.split(' ').filter_map(|word| word.parse().ok()).collect();
    match figures[..] {
        [nodes, speed] if last_line.ends_with(" nps") => Ok(Duration::from_secs_f64(nodes / speed)),
        _ => Err(format!("{} gave no bench result: {last_line}", binary.display())),
    }
}

fn fail(message: &str) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}
