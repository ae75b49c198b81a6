//! Roads of an imaginary engine whose true gains are known.

use darkswitch::chess::Rng;
use darkswitch::personality::{Settings, TABLE};

use super::tests::{settings, towards};
use super::*;
use crate::lab::experiments::survey::{Effect, Race, Standing};
use crate::lab::games::stats::Pentanomial;

/// What each heuristic gains alone. Several are equal, so that luck decides which comes first.
const GAINS: [(&str, f64); 12] = [
    ("quiescence", 250.0),
    ("tt", 90.0),
    ("null_move", 90.0),
    ("reverse_futility", 90.0),
    ("history", 60.0),
    ("killers", 60.0),
    ("late_move_pruning", -150.0),
    ("history_gravity", 20.0),
    ("mobility", 5.0),
    ("threats", 5.0),
    ("outposts", 5.0),
    ("rook_files", 5.0),
];
/// What two gain beyond that together. The first two pairs are substitutes.
const TOGETHER: [(&str, &str, f64); 3] = [
    ("null_move", "reverse_futility", -80.0),
    ("history", "killers", -45.0),
    ("history", "late_move_pruning", 200.0),
];

fn heuristics(settings: &Settings) -> Vec<&'static str> {
    let heuristics = TABLE.iter().filter(|group| group.switch().is_some());
    heuristics.filter(|group| settings.is_on(group)).map(|group| group.name).collect()
}

fn strength(on: &[&str]) -> f64 {
    let alone = GAINS.iter().filter(|(name, _)| on.contains(name)).map(|(_, elo)| elo);
    let together = TOGETHER.iter().filter(|(one, other, _)| on.contains(one) && on.contains(other));
    alone.chain(together.map(|(.., elo)| elo)).sum()
}

/// Two games, of which about a fifth are drawn between equals.
fn play_pair(lead: f64, rng: &mut Rng) -> u8 {
    let score = 1.0 / (1.0 + 10f64.powf(-lead / 400.0));
    let draws = 0.88 * score * (1.0 - score);
    let game = |lot: f64| u8::from(lot < score - draws / 2.0) + u8::from(lot < score + draws / 2.0);
    game(rng.unit()) + game(rng.unit())
}

struct Dice {
    rng: Rng,
    players: Vec<Settings>,
    games: u64,
    /// By how much each survey has overrated its leader.
    luck: Vec<f64>,
}

impl Dice {
    fn truth(&self, [earlier, later]: [usize; 2]) -> f64 {
        strength(&heuristics(&self.players[later])) - strength(&heuristics(&self.players[earlier]))
    }
}

impl Arena for Dice {
    fn race(
        &mut self,
        all: &[Candidate],
        race: Race,
        most: u64,
    ) -> Result<(Standing, u64), String> {
        let base = heuristics(self.players.last().unwrap());
        let own = |row: usize| all[row].changes.iter().map(|change| change.group.name);
        let overlaps =
            |one, other| one != other && own(one).any(|it| own(other).any(|its| its == it));
        let conflicts =
            |row| (0..all.len() as u16).filter(|&other| overlaps(row, other.into())).collect();
        let with = |rows: &[u16]| {
            let added = rows.iter().flat_map(|&row| own(row.into()));
            strength(&Vec::from_iter(base.iter().copied().chain(added)))
        };
        let (standing, pairs) = race.simulate(
            (0..all.len()).map(conflicts).collect(),
            most / 2,
            &mut self.rng,
            |[first, second], rng| play_pair(with(first) - with(second), rng),
        );
        let leader = standing.order[0];
        let truth = with(&[leader as u16]) - with(&[]);
        self.luck.extend(standing.effects[leader].map(|effect| effect.elo - truth));
        self.games += 2 * pairs;
        Ok((standing, 2 * pairs))
    }

    fn take(&mut self, step: &Candidate, _: u64) -> Result<Taken, String> {
        self.players.push(step.settings.clone());
        Ok(Taken::default())
    }

    fn play(&mut self, span: [usize; 2], games: u64) -> Result<Encounter, String> {
        let (lead, mut pairs) = (self.truth(span), Pentanomial::default());
        (0..games / 2).for_each(|_| pairs.add(play_pair(lead, &mut self.rng).into()));
        self.games += games;
        Ok(Encounter { span, pairs, ..Encounter::default() })
    }

    fn record(&mut self, _: &Road) -> Result<(), String> {
        Ok(())
    }
}

/// A whole road, its personalities, and by how much each survey overrated its leader.
pub(super) fn road(games: u64, seed: u64) -> (Road, Vec<Settings>, Vec<f64>) {
    let from = settings("");
    let destination = towards(&String::from_iter(GAINS.map(|(name, _)| format!("[{name}]\n"))));
    let route = Route::Surveyed { most_steps: 100 };
    let (steps, candidates) = route.outlook(&from, &destination);
    let budget = Budget::new(games, steps, candidates).unwrap();
    let mut dice =
        Dice { rng: Rng::new(seed), players: vec![from.clone()], games: 0, luck: Vec::new() };
    let mut road = Road::default();
    walk(&mut dice, &mut road, (&from, &destination), &route, budget).unwrap();
    assert!(road.games == dice.games && road.games <= games);
    (road, dice.players, dice.luck)
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[derive(Debug)]
struct Performance {
    /// The mean of a published gain less the truth, and the same for the survey's own figure.
    bias: f64,
    bias_of_surveys: f64,
    coverage: f64,
    coverage_of_totals: f64,
    /// The share of the roads that take a harmful step before the one that makes it gain.
    blunders: f64,
    /// The share that begin with the step which is by far the best.
    best_first: f64,
}

fn simulate(roads: u64) -> Performance {
    let [mut misses, mut luck, mut covered, mut totals_covered, mut blunders, mut best_first] =
        [(); 6].map(|()| Vec::new());
    for seed in 0..roads {
        let (road, players, own_luck) = road(16_000, seed);
        let strengths = Vec::from_iter(players.iter().map(|player| strength(&heuristics(player))));
        assert_eq!(heuristics(players.last().unwrap()).len(), GAINS.len(), "{:?}", road.notes);
        best_first.push(f64::from(road.steps[0].name == "quiescence"));
        let covers = |it: Effect, truth: f64| f64::from((it.elo - truth).abs() <= it.error);
        for (index, (step, total)) in road.steps.iter().zip(road.totals()).enumerate() {
            let (gain, truth) =
                (road.gain(&step.encounter).unwrap(), strengths[index + 1] - strengths[index]);
            misses.push(gain.elo - truth);
            covered.push(covers(gain, truth));
            totals_covered.push(covers(total, strengths[index + 1]));
        }
        blunders.push(f64::from(!strengths.is_sorted()));
        luck.extend(own_luck);
    }
    let found = Performance {
        bias: mean(&misses),
        bias_of_surveys: mean(&luck),
        coverage: mean(&covered),
        coverage_of_totals: mean(&totals_covered),
        blunders: mean(&blunders),
        best_first: mean(&best_first),
    };
    println!("{roads} roads of {} steps in all: {found:.3?}", misses.len());
    found
}

#[test]
fn published_steps_are_unbiased_and_cover_the_truth() {
    let found = simulate(60);
    assert!(found.bias.abs() < 1.5 && found.bias_of_surveys > 3.0);
    assert!((0.925..0.975).contains(&found.coverage) && found.coverage_of_totals > 0.9);
    assert!(found.blunders < 0.05 && found.best_first > 0.95);
}

#[test]
#[ignore = "slow: it prints figures for docs/results.md"]
fn at_full_size() {
    let found = simulate(1000);
    assert!(found.bias.abs() < 0.5 && (0.94..0.96).contains(&found.coverage));
}
