//! All that is recorded of how games were played, by which unlike games are told apart.

use std::collections::BTreeMap;
use std::path::Path;

use super::files::Run;
use crate::lab::experiments::tournament::Manifest;
use crate::lab::games::pgn::PgnGame;
use crate::lab::store::origin::Origin;
use crate::lab::store::{ENGINE_SOURCE, Fields, hash_file};

const TIME_CONTROL: &str = "the time control";
/// It sorts after the other facts, so it is named only when nothing more telling differs.
const RUN: &str = "which run they belong to";
/// Keys of a manifest that choose among the games or say when to stop, and change no play.
const IMMATERIAL: [&str; 7] =
    ["format", "seed", "shard", "schedule", "sprt", "openings.order", "openings.hash"];

/// Values by what they are of, such as `the hash of dev`. What is absent is unknown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conditions(BTreeMap<String, String>);

impl Conditions {
    /// With `own_test`, the run is also told apart by its SPRT, whose verdict other games would hide.
    pub fn of_run(Run { folder, manifest }: &Run, own_test: bool) -> Self {
        let (values, setup) = (manifest.identity.decisive(), &manifest.setup);
        // A key that is not set has a default, so a table is compared as a whole.
        let listed = |prefix: &str, wanted: &dyn Fn(&str) -> bool| {
            let keys = values.iter().filter_map(|(key, it)| Some((key.strip_prefix(prefix)?, it)));
            let kept = keys.filter(|(key, _)| wanted(key)).map(|(key, it)| format!("{key}={it}"));
            kept.reduce(|all, next| format!("{all}, {next}")).unwrap_or("none".into())
        };
        let is_under =
            |key: &str, table: &&str| key.split('.').next() == Some(table) || key == *table;
        let is_rule =
            |key: &str| !IMMATERIAL.iter().chain(&["players"]).any(|it| is_under(key, it));
        let mut facts = BTreeMap::from([
            ("the conditions".into(), setup.conditions.clone()),
            ("the match settings".into(), listed("", &is_rule)),
        ]);
        for (number, (name, version)) in (1..).zip(setup.players.iter().zip(&manifest.hashes)) {
            let prefix = format!("players.{number}.");
            let value = |key: &str| values.get(&format!("{prefix}{key}")).cloned();
            facts.extend(value("hash").map(|hash| (format!("the hash of {name}"), hash)));
            let settings = listed(&prefix, &|key| !matches!(key, "name" | "hash" | ENGINE_SOURCE));
            facts.insert(format!("the version of {name}"), version.clone());
            facts.insert(format!("the settings of {name}"), settings);
        }
        // The hash of the openings covers their order, so it tells books apart only at one seed.
        let value = |key: &str| values.get(key).map_or("", String::as_str);
        let book = format!("the {} openings of seed {}", value("openings.order"), value("seed"));
        facts.insert(book.replace("  ", " "), value("openings.hash").into());
        facts.extend(
            book_hash(folder, manifest).map(|hash| ("the contents of the book".into(), hash)),
        );
        if own_test {
            let players = setup.sprt.map(|_| format!(" of {}", setup.players.join(" against ")));
            let test = listed("sprt.", &|_| true) + &players.unwrap_or_default();
            facts.insert("the SPRT".into(), test);
        }
        Self(facts)
    }

    /// What the tags of a game say.
    pub fn of_game(game: &PgnGame) -> Self {
        let tag = |name: &str| game.tag(name).map(str::trim).filter(|it| !matches!(*it, "" | "?"));
        // OpenBench scales the clock to each machine's speed, so that their games are alike.
        let clock = |name: &str| tag(name).filter(|_| tag("ScaleFactor").is_none());
        let mut facts = BTreeMap::from([("the rules".to_owned(), game.rules())]);
        let mut add = |what: String, value: Option<&str>| {
            facts.extend(value.map(|value| (what, value.to_owned())));
        };
        add(TIME_CONTROL.into(), clock("TimeControl"));
        add(RUN.into(), tag("RunId"));
        for [side, hash, engine, time] in [
            ["White", "WhiteHash", "EngineWhiteName", "WhiteTimeControl"],
            ["Black", "BlackHash", "EngineBlackName", "BlackTimeControl"],
        ] {
            let name = tag(side).unwrap_or_default();
            add(format!("the hash of {name}"), tag(hash));
            add(format!("the source of {name}"), tag(&format!("{side}Source")));
            add(format!("the limits of {name}"), tag(&format!("{side}Limits")));
            add(format!("the options of {name}"), tag(&format!("{side}Options")));
            add(format!("the engine of {name}"), tag(engine));
            add(format!("{TIME_CONTROL} of {name}"), clock(time).or(clock("TimeControl")));
        }
        Self(facts)
    }

    /// Adds what a run's first game says. Its id tells a run apart only from loose games.
    pub fn with_first_game(mut self, game: &PgnGame) -> Self {
        self.0.extend(Self::of_game(game).0.into_iter().filter(|(what, _)| what != RUN));
        self
    }

    /// Keeps out the loose games of other runs, since their tags leave out limits and options.
    pub fn mark_run(&mut self, id: &str) {
        self.0.entry(RUN.into()).or_insert_with(|| id.into());
    }

    pub fn fits(&self, other: &Self) -> bool {
        self.conflicts(other).next().is_none()
    }

    /// In how many things the two differ.
    pub fn distance(&self, other: &Self) -> usize {
        self.conflicts(other).count()
    }

    /// The first thing in which the two differ: `the hash of dev (1a2b against 3c4d)`.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let (what, ours, theirs) = self.conflicts(other).next()?;
        let unshared = |one: &str, another: &str| {
            let parts = one.split(", ").filter(|part| !another.split(", ").any(|it| it == *part));
            let parts = parts.collect::<Vec<_>>().join(", ");
            if parts.is_empty() { "none".into() } else { parts }
        };
        Some(format!("{what} ({} against {})", unshared(ours, theirs), unshared(theirs, ours)))
    }

    fn conflicts<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> {
        self.0.iter().filter_map(|(what, ours)| {
            let theirs = other.0.get(what).filter(|theirs| *theirs != ours)?;
            Some((what.as_str(), ours.as_str(), theirs.as_str()))
        })
    }

    /// Learns whatever `other` knows besides.
    pub fn absorb(&mut self, other: Self) {
        for (what, value) in other.0 {
            self.0.entry(what).or_insert(value);
        }
    }

    /// For the heading of games that no manifest describes.
    pub fn time_control(&self) -> &str {
        self.0.get(TIME_CONTROL).map(String::as_str).filter(|it| *it != "-").unwrap_or_default()
    }
}

/// The hash of a match's book, from its manifest or else from the copy that it keeps.
fn book_hash(folder: &Path, manifest: &Manifest) -> Option<String> {
    let openings = Fields(manifest.identity.fields().0.get("openings")?.as_table()?);
    openings.text("book_hash").or_else(|| {
        let origin = Origin::read(folder).ok()??;
        Some(hash_file(&folder.join(&origin.inputs.first()?.1)).ok()?.to_string())
    })
}
