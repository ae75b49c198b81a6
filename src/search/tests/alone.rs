//! Every heuristic by itself, where no other can make up for an input that it forgot to declare.

use super::*;
use crate::chess::Variant;
use crate::personality::{Group, Modifier, TABLE};

/// Turns `group` on, with whatever it needs in order to act.
fn turn_on(settings: &mut Settings, group: &Group) {
    settings.set(group.switch().unwrap().name, "true").unwrap();
    for modifier in group.modifiers {
        match *modifier {
            Modifier::Needs { table, .. } => turn_on(settings, Group::find(table).unwrap()),
            Modifier::Serves(input) => turn_on(settings, Group::find(input.users()[0]).unwrap()),
            Modifier::ActsWith(needs) => *settings = changed(settings.clone(), needs[0]),
            Modifier::When(condition) if settings.why_idle(group.switch().unwrap()).is_some() => {
                settings.set(condition.key, condition.values[0]).unwrap();
            }
            _ => {}
        }
    }
}

/// Lets a heuristic apply in a search as short as these.
fn provoked(mut settings: Settings, group: &Group) -> Settings {
    // Only heuristics that can be layered have this key.
    let _ = settings.set(&format!("{}.min_depth", group.name), "2");
    let changes = match group.name {
        "staged_generation" => "history.enabled=true",
        "winning_checks" | "safe_checks" => "search.check_depth=127",
        "deep_search" => "deep_search.depth=6",
        "history_pruning" => "history_pruning.threshold=1",
        "history_lmp" => "history_lmp.divisor=16",
        "history_depth" => "history_depth.divisor=16",
        _ => "singular_extension.min_depth=3",
    };
    changed(settings, changes)
}

/// An undeclared input trips an assertion, and a heuristic that gets no data changes no tree.
#[test]
fn every_heuristic_acts_with_nothing_but_what_it_needs() {
    let games: Vec<Game> =
        crate::uci::bench_positions(Variant::Chess).into_iter().map(Game::new).collect();
    let outcomes = |settings: &Settings| {
        let mut engine = engine::<Usual>(settings);
        let limits = SearchLimits {
            nodes: Some(400_000),
            soft_nodes: Some(15_000),
            ..SearchLimits::default()
        };
        games.iter().map(move |game| run_on(&mut engine, game, &limits).outcome)
    };
    let mut idle = Vec::new();
    for group in TABLE {
        // A network is another type of evaluator, and has tests of its own.
        let Some(switch) = group.switch().filter(|_| group.name != "network") else { continue };
        let mut alone = Settings::default();
        turn_on(&mut alone, group);
        let alone = provoked(alone, group);
        assert_eq!(alone.notes(), [""; 0]);
        let without = changed(alone.clone(), &format!("{}=false", switch.name));
        // These act on clocks, threads or UCI options, or do nothing at their default values.
        let acts_elsewhere = [Modifier::ClockOnly, Modifier::NotAblated, Modifier::SpeedOnly];
        let should_differ = !acts_elsewhere.iter().any(|&modifier| switch.has(modifier));
        let enough = if should_differ { games.len() } else { 2 };
        let mut pairs = outcomes(&alone).zip(outcomes(&without)).take(enough);
        if pairs.any(|(with, without)| with != without) != should_differ {
            idle.push(group.name);
        }
    }
    assert_eq!(idle, [""; 0]);
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "add `uses(PrevMove)`")]
fn reading_an_undeclared_input_says_what_to_declare() {
    let p: Live = Live::new(toml("[killers]"));
    crate::search::stack::Stack::default().prev_move(&p, crate::chess::Ply(1), 1);
}
