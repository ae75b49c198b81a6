//! The results of a match or tournament, as a document.

use super::fastchess::{self, title};
use super::ranking::Ranking;
use super::standing::Standing;
use super::sweeps::MAX_VIEWED;
use super::trace::Trace;
use super::{Report, Tally, tables};
use crate::lab::games::stats::{Estimate, Rating, Verdict};
use crate::lab::output::html::{self, Bar, Forest, Html, Interval, Plot, Point, Series, Tile};
use crate::lab::output::text::{count, tidy};
use crate::lab::output::{Document, Form, Table};

/// A terminal lists so many of the pairs that were won twice.
const MAX_SWEEPS: usize = 10;
/// With more pairings than this, the cross table speaks for them.
const MAX_PAIRINGS_DRAWN: usize = 28;
const PAIR_SCORES: [&str; 5] = ["0–2", "½–1½", "1–1", "1½–½", "2–0"];

impl Report {
    /// `others` are the documents of its surveys and progressions.
    pub fn document(&self, others: Vec<Document>) -> Document {
        let mut whole = match self.results.len() + others.len() {
            0 | 1 => Document::default(),
            results => Document::titled(&count(results as u64, "result"), ""),
        };
        whole.sentences(&self.preface);
        for tally in &self.results {
            whole.append(document_with(tally, true));
        }
        others.into_iter().for_each(|other| whole.append(other));
        self.unfinished.iter().rev().for_each(|sentence| _ = whole.warn_first(sentence));
        whole
    }
}

/// The figures, the test's outcome, the players' searches and endings, and what to make of it all.
pub fn document(tally: &Tally) -> Document {
    document_with(tally, false)
}

fn subtitle(tally: &Tally) -> String {
    let games = count(tally.games(), "game");
    match tally.setup.conditions.as_str() {
        "" => games,
        conditions => format!("{games} · {conditions}"),
    }
}

/// A match that has just ended has no need of its background.
fn document_with(tally: &Tally, has_background: bool) -> Document {
    let mut document = Document::titled(&title(tally), &subtitle(tally));
    let outcome = tally.trace().and_then(|trace| fastchess::outcome_line(tally, &trace.sprt));
    if has_background {
        document.only(&[Form::Text, Form::Markdown], |prose| background(prose, tally, false));
    }
    document.only(&[Form::Text], |text| {
        let lines = [fastchess::block(tally)].into_iter().chain(outcome.clone());
        text.verbatim(Vec::from_iter(lines).join("\n"));
    });
    document.only(&[Form::Markdown], |markdown| {
        markdown.heading(fastchess::heading(tally));
        if tally.is_tournament() {
            fastchess::standings(tally).for_each(|table| _ = markdown.table(table));
        } else {
            markdown.table(tables::summary(tally));
        }
        markdown
            .sentences(tally.trace().into_iter().flat_map(fastchess::test_lines).chain(outcome));
    });
    document.only(&[Form::Html], |page| {
        if tally.is_tournament() {
            tournament_sections(page, tally);
        } else if tally.standings().next().is_some() {
            match_sections(page, tally);
        }
    });
    document.csv_table(tables::pairings(tally));
    if let Some(table) = tables::efforts(tally) {
        let caption = "Means over the moves that were searched. Depth leaves out mate scores.";
        document.section("Search", caption).table(table);
    }
    if let Some(table) = tables::endings(tally) {
        document.section("Endings", "How each player's games ended.").table(table);
    }
    document.only(&[Form::Html], |page| background(page, tally, true));
    tally.conclusion().into_iter().for_each(|conclusion| _ = document.conclusion(conclusion));
    tally.warnings().into_iter().for_each(|warning| _ = document.warning(warning.sentence));
    document.sentences(tally.notes());
    document
}

/// Where the games came from, and the pairs that are worth a look.
fn background(document: &mut Document, tally: &Tally, is_page: bool) {
    let most = if is_page { usize::MAX } else { MAX_SWEEPS };
    if let Some(about) = &tally.about {
        for (heading, table) in ["Players", "Differences"].into_iter().zip(about.tables()) {
            document.section(heading, "").table(table);
        }
        document.sentences(about.sentences());
    }
    if let Some(table) = tally.sweeps.table(tally.players(), most) {
        let pairs = count(tally.sweeps.count, "pair");
        let more =
            if tally.sweeps.count > most as u64 { " --html and --json list more." } else { "" };
        document.sentence(format!("One player won both games of {pairs}.{more}"));
        let caption = "The opening cannot explain these pairs, so see where their two games part.";
        if is_page {
            let viewer =
                html::game_viewer(&tally.sweeps.viewed(tally.players()), Some(table.html()));
            let caption = format!("{caption} The board has the first {MAX_VIEWED} at most.");
            document.section("Won twice", &caption).figure(viewer);
        } else {
            document.table(table);
        }
    }
}

fn signed(value: f64) -> String {
    format!("{:+.1}", tidy(value, 1)).replace('-', "\u{2212}")
}

fn interval(label: String, value: f64, [low, high]: [f64; 2]) -> (String, Interval) {
    let text = format!("{} ± {:.1}", signed(value), (high - low) / 2.0);
    (label, Interval::new(value, [low, high], text))
}

fn match_sections(page: &mut Document, tally: &Tally) {
    let (standing, first) = (tally.standing(0, 1), &tally.players()[0]);
    page.figure(headlines(tally, &standing));
    if let Ok(Estimate { elo, low, high, .. }) = standing.elo() {
        page.section(
            "Elo",
            &format!("The lead over {}, with its 95% interval.", tally.players()[1]),
        )
        .figure(Forest::of_elo([interval(first.clone(), elo, [low, high])]).html());
    }
    if let Some(trace) = tally.trace() {
        let (bounds, terms) = (fastchess::bounds(&trace.sprt), fastchess::terms(&trace.sprt));
        let caption = format!("SPRT {bounds}: {terms}. The first bound reached decides.");
        page.section("Sequential test", &caption).figure(llr_path(trace));
    }
    if standing.is_paired() {
        let caption = format!("What {first} scored in the two games of each opening.");
        page.section("Pairs", &caption).figure(distribution(&PAIR_SCORES, &standing.pairs.0));
    } else {
        let (caption, labels) = (format!("The results of {first}."), ["lost", "drawn", "won"]);
        page.section("Games", &caption).figure(distribution(&labels, &standing.games.0));
    }
}

fn headlines(tally: &Tally, standing: &Standing) -> Html {
    let tile = |label: &str, value, note| Tile { label: label.into(), value, note };
    let margin = |error: f64| format!("± {error:.1} (95%)");
    let mut tiles = Vec::new();
    match standing.elo() {
        Ok(Estimate { elo, error, nelo, los, .. }) => {
            tiles.push(tile("Elo", signed(elo), margin(error)));
            tiles.extend(nelo.map(|(it, error)| tile("Normalized Elo", signed(it), margin(error))));
            tiles.push(tile("LOS", format!("{:.1}%", 100.0 * los), "that it is ahead".into()));
        }
        Err(reason) => tiles.push(tile("Elo", "n/a".into(), reason.to_string())),
    }
    let [losses, draws, wins] = standing.games.0;
    tiles.push(tile("Score", standing.score(), format!("+{wins} ={draws} \u{2212}{losses}")));
    tiles.extend(tally.trace().map(|trace| {
        let state = match tally.verdict() {
            Some(Verdict::H0) => "H0 accepted",
            Some(Verdict::H1) => "H1 accepted",
            None if tally.is_out_of_games() => "out of games",
            None => "undecided",
        };
        let llr = format!("{:.2}", tidy(trace.latest.1, 2)).replace('-', "\u{2212}");
        tile("LLR", llr, state.into())
    }));
    html::tiles(&tiles)
}

fn llr_path(trace: &Trace) -> Html {
    let (sprt, (lower, upper)) = (trace.sprt, trace.sprt.limits());
    let accept = |name, elo| format!("Accept {name}: {elo} {}", sprt.model.unit());
    let points =
        trace.path().into_iter().map(|(games, y)| Point { x: games as f64, y, range: None });
    html::curves(&Plot {
        x_label: "Games".into(),
        y_label: "Log-likelihood ratio".into(),
        rules: vec![(lower, accept("H0", sprt.elo0)), (upper, accept("H1", sprt.elo1))],
        series: vec![Series { name: "LLR".into(), points: points.collect() }],
        ..Plot::default()
    })
}

fn distribution(labels: &[&str], counts: &[u64]) -> Html {
    let bar = |(label, &count): (&&str, &u64)| Bar {
        label: label.to_string(),
        value: count as f64,
        text: count.to_string(),
    };
    html::bars(&labels.iter().zip(counts).map(bar).collect::<Vec<_>>())
}

fn tournament_sections(page: &mut Document, tally: &Tally) {
    let ranking = tally.ranking();
    let rated = ranking.iter().filter_map(|&(player, rating)| {
        let Rating { elo, error } = rating.filter(|_| tally.has_rating_error(player))?;
        Some(interval(tally.players()[player].clone(), elo, [elo - error, elo + error]))
    });
    let rated: Vec<_> = rated.collect();
    if !rated.is_empty() {
        let caption = "Maximum-likelihood Elo against the average player, with 95% intervals.";
        page.section("Ratings", caption).figure(Forest::of_elo(rated).html());
    }
    page.section("Standings", "").table(tables::ratings(tally, &ranking));
    if let Some(table) = tables::cross(tally, &ranking) {
        let caption = "The points of each row against each column, out of the games played.";
        page.section("Cross table", caption).table(table);
    }
    if (1..=MAX_PAIRINGS_DRAWN).contains(&tally.standings().count()) {
        pairing_sections(page, tally, &ranking);
    }
}

fn pairing_sections(page: &mut Document, tally: &Tally, ranking: &Ranking) {
    let (mut leads, mut pairs) = (Vec::new(), Table::new(["Pairing"].iter().chain(&PAIR_SCORES)));
    let ranked = ranking.iter().enumerate();
    let twos = ranked.flat_map(|(rank, a)| ranking[rank + 1..].iter().map(|b| (a.0, b.0)));
    for (a, b) in twos.filter(|&(a, b)| tally.standing(a, b).games.games() > 0) {
        let standing = tally.standing(a, b);
        let name = format!("{} vs {}", tally.players()[a], tally.players()[b]);
        leads.extend(standing.elo().map(|it| interval(name.clone(), it.elo, [it.low, it.high])));
        pairs.push([name].into_iter().chain(standing.pairs.0.map(|it| it.to_string())));
    }
    if !leads.is_empty() {
        let caption = "The first player's lead, where the games of those two alone give an Elo.";
        page.section("Head to head", caption).figure(Forest::of_elo(leads).html());
    }
    if tally.is_paired() {
        let caption = "What the first player scored in the two games of each opening.";
        page.section("Pairs", caption).table(pairs);
    }
}
