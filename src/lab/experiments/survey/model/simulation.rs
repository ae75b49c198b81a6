//! Surveys of an imaginary engine whose true effects are known.

use super::*;
use darkswitch::chess::Rng;

const PLACEBOS: usize = 3;
/// Two rows, and the Elo by which they interact.
const STRONG: [(usize, usize, f64); 4] =
    [(2, 30, 70.0), (3, 4, -80.0), (8, 17, 40.0), (26, 27, -45.0)];
const FAMILIES: usize = 6;

struct World {
    layout: Layout,
    effects: Vec<f64>,
    /// For each two rows, the lower index first.
    interactions: Vec<Vec<f64>>,
    /// The share of pairs that chance decides. The others end as near their expected score as they can.
    chance: f64,
}

fn normal(rng: &mut Rng) -> f64 {
    (0..12).map(|_| rng.unit()).sum::<f64>() - 6.0
}

impl World {
    /// Like a real engine: a few vital heuristics, a dozen large ones, many small and some idle.
    /// The first three each have two dependents. All effects fade as the player weakens, each two
    /// interact a little, and four pairs interact strongly.
    fn new(rng: &mut Rng) -> Self {
        let large =
            [-450, -220, -130, -120, -100, -80, -70, -60, -55, -50, -45, -40, -35, -30, -30];
        let mut effects: Vec<f64> = large.map(f64::from).into();
        effects.extend((0..25).map(|_| -8.0 + 10.0 * normal(rng)));
        effects.extend([0.0; 14]);
        Self::of(effects, rng)
    }

    /// With the effects that were measured of the flagship, and as little noise as its games have.
    fn like_the_flagship(rng: &mut Rng) -> Self {
        let large = [-223, -155, -136, -127, -124, -90, -83, -68, -65, -62, -50, -48];
        let mut effects: Vec<f64> = large.map(f64::from).into();
        effects.extend((0..17).map(|rank| -40.0 + 1.7 * f64::from(rank)));
        effects.extend((0..61).map(|_| -2.0 + 5.0 * normal(rng)));
        Self { chance: 0.6, ..Self::of(effects, rng) }
    }

    fn of(mut effects: Vec<f64>, rng: &mut Rng) -> Self {
        effects.extend([0.0; PLACEBOS]);
        let real = effects.len() - PLACEBOS;
        let family = |row: usize| (row < real).then_some(row % FAMILIES);
        let traits = |row| RowTraits { family: family(row), ..RowTraits::default() };
        let mut rows: Vec<_> = (0..effects.len()).map(traits).collect();
        for (parent, child) in (0..6).map(|n| (n / 2, 20 + n)) {
            rows[parent].conflicts.push(child as RowIndex);
            rows[child].conflicts.push(parent as RowIndex);
        }
        let mut interactions = vec![vec![0.0; effects.len()]; effects.len()];
        for (one, other) in (0..real).flat_map(|one| (one + 1..real).map(move |other| (one, other)))
        {
            let product = effects[one].max(-200.0) * effects[other].max(-200.0);
            interactions[one][other] = product * (0.001 + 0.008 * normal(rng));
        }
        for (one, other, elo) in STRONG {
            interactions[one][other] = elo;
        }
        Self {
            layout: Layout { rows, interactions: Vec::new() },
            effects,
            interactions,
            chance: 1.0,
        }
    }

    /// Adds a row that stands for all of `members`, and so excludes them.
    fn add_group(&mut self, members: &[RowIndex]) {
        let group = self.effects.len() - PLACEBOS;
        let with = |other: usize| {
            let both_ways = |&row: &RowIndex| {
                self.interactions[usize::from(row)][other]
                    + self.interactions[other][usize::from(row)]
            };
            members.iter().map(both_ways).sum::<f64>()
        };
        let (effect, interactions) = (self.strength(members), Vec::from_iter((0..group).map(with)));
        self.effects.insert(group, effect);
        self.interactions.push(vec![0.0; self.effects.len()]);
        for (row, others) in self.interactions.iter_mut().enumerate() {
            others.insert(group, interactions.get(row).copied().unwrap_or(0.0));
        }
        members
            .iter()
            .for_each(|&row| self.layout.rows[usize::from(row)].conflicts.push(group as RowIndex));
        let traits =
            RowTraits { family: Some(0), conflicts: members.to_vec(), is_withdrawn: false };
        self.layout.rows.insert(group, traits);
    }

    fn with_groups(rng: &mut Rng) -> Self {
        let mut world = Self::new(rng);
        for members in [&[12, 13, 14][..], &[26, 27, 28, 29, 31], &[41, 42, 43, 44]] {
            world.add_group(members);
        }
        world
    }

    fn strength(&self, player: &[RowIndex]) -> f64 {
        let rows = || player.iter().map(|&row| usize::from(row));
        let with_others =
            |row: usize| rows().map(|other| self.interactions[row][other]).sum::<f64>();
        rows().map(|row| self.effects[row] + with_others(row)).sum()
    }

    /// Two games, of which about a fifth are drawn between equals.
    fn play(&self, players: &Players, rng: &mut Rng) -> u8 {
        let lead = self.strength(&players[0]) - self.strength(&players[1]);
        let score = 1.0 / (1.0 + 10f64.powf(-lead / 400.0));
        if self.chance < 1.0 && rng.unit() >= self.chance {
            return (4.0 * score + rng.unit()) as u8;
        }
        let draws = 0.88 * score * (1.0 - score);
        let game =
            |lot: f64| u8::from(lot < score - draws / 2.0) + u8::from(lot < score + draws / 2.0);
        game(rng.unit()) + game(rng.unit())
    }

    fn survey(&self, count: u64, rng: &mut Rng) -> Fit {
        let mut pairs = Pairs::default();
        loop {
            let done = pairs.len() as u64;
            let fit = Fit::new(&self.layout, &pairs);
            if done == count {
                return fit;
            }
            let design = Design::after(&self.layout, &pairs, &fit, Aim::Even);
            for _ in done..stage_of(done).end.min(count) {
                let players = design.draw(rng);
                let clash = |rows: &Vec<RowIndex>| rows.contains(&0) && rows.contains(&20);
                assert!(!players.iter().any(clash));
                pairs.push(&players, self.play(&players, rng));
            }
        }
    }
}

#[derive(Debug, Default)]
struct Performance {
    coverage: f64,
    coverage_of_large: f64,
    coverage_of_entangled: f64,
    false_discovery_rate: f64,
    median_error: f64,
    /// The rows whose error is over both 35 Elo and a quarter of their size, and the greatest excess.
    vague_rows: f64,
    worst_excess: f64,
}

fn simulate(world: fn(&mut Rng) -> World, surveys: u64, pairs: u64) -> Performance {
    let mut found = Performance::default();
    for seed in 0..surveys {
        let rng = &mut Rng::new(seed);
        let world = world(rng);
        let fit = world.survey(pairs, rng);
        let real = world.effects.len() - PLACEBOS;
        let effects: Vec<Effect> = (0..real).map(|row| fit.effect(row).unwrap()).collect();
        let coverage = |rows: &[usize]| {
            let is_covered = |&&row: &&usize| {
                (effects[row].elo - world.effects[row]).abs() <= effects[row].error
            };
            rows.iter().filter(is_covered).count() as f64 / rows.len() as f64
        };
        let marks = discoveries(&effects.iter().map(|effect| effect.z()).collect::<Vec<_>>());
        let marked = || (0..real).filter(|&row| marks[row]);
        // A row with the wrong sign is as false a discovery as one with no effect.
        let wrong = marked().filter(|&row| effects[row].elo * world.effects[row] <= 0.0).count();
        let weight = 1.0 / surveys as f64;
        found.coverage += weight * coverage(&Vec::from_iter(0..real));
        found.coverage_of_large += weight * coverage(&Vec::from_iter(0..15));
        let entangled = STRONG.iter().flat_map(|&(one, other, _)| [one, other]);
        found.coverage_of_entangled += weight * coverage(&Vec::from_iter(entangled));
        found.false_discovery_rate += weight * wrong as f64 / marked().count().max(1) as f64;
        found.median_error += weight * median(effects.iter().map(|effect| effect.error)).unwrap();
        let excess = effects.iter().map(|effect| effect.error / (effect.elo.abs() / 4.0).max(35.0));
        found.vague_rows += weight * excess.clone().filter(|&excess| excess > 1.0).count() as f64;
        found.worst_excess += weight * excess.fold(0.0, f64::max);
    }
    println!("{surveys} surveys of {} games: {found:.3?}", 2 * pairs);
    found
}

#[test]
fn intervals_cover_the_truth_and_few_discoveries_are_false() {
    let found = simulate(World::with_groups, 12, 2000);
    assert!((0.93..0.975).contains(&found.coverage) && found.coverage_of_large > 0.91);
    assert!(found.false_discovery_rate <= 0.05);
}

#[test]
fn large_rows_are_measured_to_a_quarter_at_no_cost_to_the_median() {
    let found = simulate(World::like_the_flagship, 2, 5000);
    assert!(found.median_error <= 9.3 && found.vague_rows <= 0.5 && found.coverage > 0.92);
}

/// The coverage of the rows' changes for a doubling, the rate of false marks, and the share of the
/// changing rows that are marked. A quarter of the rows change, and the limits are two doublings apart.
fn simulate_scaling(surveys: u64, pairs: u64) -> [f64; 3] {
    let mut found = [0.0; 3];
    for seed in 0..surveys {
        let slope = |row: usize| [0.0, 0.0, 20.0, 0.0, 0.0, 0.0, -15.0, 0.0][row % 8];
        let rng = &mut Rng::new(seed);
        let effects = (0..32).map(|row| if row < 2 { -120.0 } else { -4.0 + 8.0 * normal(rng) });
        let mut world = World { chance: 0.6, ..World::of(effects.collect(), rng) };
        world.add_group(&[11, 12, 13]);
        let real = world.effects.len() - PLACEBOS;
        let fits = [0.0, 2.0].map(|doublings| {
            (0..real).for_each(|row| world.effects[row] += doublings * slope(row));
            (doublings, world.survey(pairs, &mut Rng::stream(seed, doublings as u64)))
        });
        let line =
            |row| per_doubling(&fits.each_ref().map(|(x, fit)| (*x, fit.effect(row).unwrap())));
        let slopes = Vec::from_iter((0..real).map(|row| line(row).unwrap()));
        let marks = discoveries(&Vec::from_iter(slopes.iter().map(|effect| effect.z())));
        let count =
            |test: &dyn Fn(usize) -> bool| (0..real).filter(|&row| test(row)).count() as f64;
        let wrong = count(&|row| marks[row] && slopes[row].elo * slope(row) <= 0.0);
        let marked = count(&|row| marks[row]);
        let shares = [
            count(&|row| (slopes[row].elo - slope(row)).abs() <= slopes[row].error) / real as f64,
            wrong / marked.max(1.0),
            (marked - wrong) / count(&|row| slope(row) != 0.0),
        ];
        found.iter_mut().zip(shares).for_each(|(sum, share)| *sum += share / surveys as f64);
    }
    println!("{surveys} surveys at two limits of {} games: {found:.3?}", 2 * pairs);
    found
}

#[test]
fn changes_for_a_doubling_cover_the_truth_and_few_marks_are_false() {
    let [coverage, false_discovery_rate, power] = simulate_scaling(10, 2500);
    assert!((0.93..0.975).contains(&coverage) && false_discovery_rate <= 0.05 && power > 0.1);
}

#[test]
fn a_row_that_forfeits_is_blamed_and_its_company_is_not() {
    let blamed = |chances: &[(RowIndex, f64)], of_any: f64, count: usize| {
        let rng = &mut Rng::new(5);
        let layout = World::new(rng).layout;
        let (mut sound, mut forfeited) = (Pairs::default(), Vec::new());
        let design = Design::after(&layout, &sound, &Fit::new(&layout, &sound), Aim::Even);
        for _ in 0..count {
            let players = design.draw(rng);
            let by = players.each_ref().map(|rows| {
                let own = chances.iter().filter(|(row, _)| rows.contains(row));
                rng.unit() < of_any + own.map(|(_, chance)| chance).sum::<f64>()
            });
            if by == [false; 2] {
                sound.push(&players, 2)
            } else {
                forfeited.push(Forfeit { players, by })
            }
        }
        Vec::from_iter(culprits(&layout, &sound, &forfeited).iter().map(|culprit| culprit.row))
    };
    assert_eq!(blamed(&[(7, 1.0)], 0.0, 64), [7]);
    assert_eq!(blamed(&[(7, 1.0), (30, 0.2)], 0.005, 2000), [7, 30]);
    assert_eq!(blamed(&[], 0.05, 2000), []);
}

#[test]
fn a_rehearsal_foresees_the_pairs_that_an_error_takes() {
    const GOAL: f64 = 35.0;
    let forecast_over_truth = |seed| {
        let rng = &mut Rng::new(seed);
        let world = World::new(rng);
        let mut pairs = Pairs::default();
        let mut forecast: Option<u64> = None;
        loop {
            let fit = Fit::new(&world.layout, &pairs);
            if fit.is_finished(GOAL) {
                return forecast.unwrap() as f64 / pairs.len() as f64;
            }
            if pairs.len() >= 10 * world.effects.len() {
                forecast.get_or_insert_with(|| pairs_needed(&world.layout, &pairs, GOAL));
            }
            let design = Design::after(&world.layout, &pairs, &fit, Aim::Error(GOAL));
            for _ in stage_of(pairs.len() as u64) {
                let players = design.draw(rng);
                pairs.push(&players, world.play(&players, rng));
            }
        }
    };
    let ratios = [0, 1, 2, 3, 4].map(forecast_over_truth);
    let misses = ratios.map(|ratio| (ratio - 1.0).abs());
    assert!(median(misses).unwrap() <= 0.25, "{ratios:?}");
}

#[test]
fn a_named_interaction_is_measured_and_flagged() {
    let rng = &mut Rng::new(1);
    let mut world = World::new(rng);
    world.layout.interactions = vec![[26, 27], [40, 41]];
    world.interactions[26][27] = -120.0;
    let fit = world.survey(3000, rng);
    for (index, truth) in [-120.0, 0.0].into_iter().enumerate() {
        let Effect { elo, error } = fit.interaction(index).unwrap();
        assert!((elo - truth).abs() < 1.5 * error && error < 40.0, "{elo} +/- {error}");
    }
    assert_eq!(
        [fit.interaction_of(26), fit.interaction_of(40)],
        [Some(Interaction::With(27)), None]
    );
}

#[test]
fn rows_that_cannot_be_measured_get_a_reason_and_no_figure() {
    let row = RowTraits { family: Some(0), ..RowTraits::default() };
    let layout = Layout { rows: vec![row; 6], interactions: Vec::new() };
    let mut pairs = Pairs::default();
    let mut rng = Rng::new(2);
    for _ in 0..200 {
        pairs.push(&[vec![0, 1], vec![]], rng.below(5) as u8);
        pairs.push(&[vec![], vec![2]], rng.below(5) as u8);
        pairs.push(&[vec![3], vec![]], 2);
        pairs.push(&[vec![5], vec![]], 0);
    }
    let fit = Fit::new(&layout, &pairs);
    use NoFigure::*;
    let reasons = [0, 1, 2, 3, 4].map(|row| fit.effect(row).err());
    assert_eq!(
        reasons,
        [Some(Confounded), Some(Confounded), None, Some(NeverMattered), Some(TooFewPairs)]
    );
    let hopeless = fit.effect(5).unwrap();
    assert!(hopeless.elo < -600.0 && hopeless.error > 100.0, "{hopeless:?}");
}

/// Prints the figures of docs/results.md.
#[test]
#[ignore = "takes a minute with --release"]
fn at_full_size() {
    for (surveys, pairs) in [(60, 500), (60, 2000), (20, 10_000)] {
        simulate(World::with_groups, surveys, pairs);
    }
    simulate(World::like_the_flagship, 20, 5000);
    simulate_scaling(100, 2000);
    let row = RowTraits { family: Some(0), ..RowTraits::default() };
    let layout = Layout { rows: vec![row; 300], interactions: Vec::new() };
    let mut pairs = Pairs::default();
    let rng = &mut Rng::new(3);
    let effects: Vec<f64> = (0..300).map(|_| 10.0 * normal(rng)).collect();
    let world = World { layout, effects, interactions: vec![vec![0.0; 300]; 300], chance: 1.0 };
    for count in [10_000, 990_000] {
        let design =
            Design::after(&world.layout, &pairs, &Fit::new(&world.layout, &pairs), Aim::Even);
        for players in
            (0..count).map(|_| design.draw(&mut Rng::new(rng.next_u64()))).collect::<Vec<_>>()
        {
            pairs.push(&players, world.play(&players, rng));
        }
    }
    let start = std::time::Instant::now();
    let fit = Fit::new(&world.layout, &pairs);
    println!(
        "300 rows, {} pairs, {:.0} changes a player: {:.1?}",
        pairs.len(),
        fit.mean_changes,
        start.elapsed()
    );
    let is_covered = |&row: &usize| {
        fit.effect(row).is_ok_and(|effect| (effect.elo - world.effects[row]).abs() <= effect.error)
    };
    assert!((0..300).filter(is_covered).count() > 270);
}
