//! Results as one HTML page.

use super::findings::count;
use super::standing::Standing;
use super::tables::Ranking;
use super::trace::Trace;
use super::{Tally, tables, text};
use crate::lab::html::{self, Bar, Html, Interval, Page, Plot, Point, Series, Tile};
use crate::lab::stats::{Estimate, Rating, Verdict, tidy};

/// With more pairings than this, the cross table speaks for them.
const MAX_PAIRINGS_DRAWN: usize = 28;
const PAIR_SCORES: [&str; 5] = ["0–2", "½–1½", "1–1", "1½–½", "2–0"];

pub fn page(tally: &Tally) -> String {
    let games = count(tally.games(), "game");
    let subtitle = match tally.setup.conditions.as_str() {
        "" => games,
        conditions => format!("{games} · {conditions}"),
    };
    let mut page = Page::new(&text::title(tally), &subtitle);
    tally.conclusion().iter().for_each(|conclusion| page.conclusion(conclusion));
    tally.warnings().iter().for_each(|warning| page.warning(warning));
    if tally.is_tournament() {
        tournament_sections(&mut page, tally);
    } else if tally.standings().next().is_some() {
        match_sections(&mut page, tally);
    }
    if let Some(rows) = tables::efforts(tally) {
        let caption = "Means over the moves that were searched. Depth leaves out mate scores.";
        page.section("Search", caption, html::table(&rows, 1));
    }
    if tally.games() > 0 {
        page.section(
            "Endings",
            "How each player's games ended.",
            html::table(&tables::endings(tally), 3),
        );
    }
    tally.notes().iter().for_each(|note| page.note(note));
    page.finish()
}

fn signed(value: f64) -> String {
    format!("{:+.1}", tidy(value, 1)).replace('-', "\u{2212}")
}

fn interval(label: String, value: f64, [low, high]: [f64; 2]) -> Interval {
    let text = format!("{} ± {:.1}", signed(value), (high - low) / 2.0);
    Interval { label, value, low, high, text }
}

fn match_sections(page: &mut Page, tally: &Tally) {
    let (standing, first) = (tally.standing(0, 1), &tally.players()[0]);
    page.add(headlines(tally, &standing));
    let Estimate { elo, low, high, .. } = standing.estimate();
    page.section(
        "Elo",
        &format!("The lead over {}, with its 95% interval.", tally.players()[1]),
        html::intervals("Elo", &[interval(first.clone(), elo, [low, high])]),
    );
    if let Some(trace) = tally.trace() {
        let (bounds, terms) = (text::bounds(&trace.sprt), text::terms(&trace.sprt));
        let caption = format!("SPRT {bounds}: {terms}. The first bound reached decides.");
        page.section("Sequential test", &caption, llr_path(trace));
    }
    if standing.is_paired() {
        let caption = format!("What {first} scored in the two games of each opening.");
        page.section("Pairs", &caption, distribution(&PAIR_SCORES, &standing.pairs.0));
    } else {
        let (caption, labels) = (format!("The results of {first}."), ["lost", "drawn", "won"]);
        page.section("Games", &caption, distribution(&labels, &standing.games.0));
    }
}

fn headlines(tally: &Tally, standing: &Standing) -> Html {
    let tile = |label: &str, value, note| Tile { label: label.into(), value, note };
    let margin = |error: f64| format!("± {error:.1} (95%)");
    let Estimate { elo, error, nelo, los, .. } = standing.estimate();
    let [losses, draws, wins] = standing.games.0;
    let (nelo, nelo_note) = nelo
        .map_or(("n/a".into(), "all results are alike".into()), |(it, error)| {
            (signed(it), margin(error))
        });
    let mut tiles = vec![
        tile("Elo", signed(elo), margin(error)),
        tile("Normalized Elo", nelo, nelo_note),
        tile("LOS", format!("{:.1}%", 100.0 * los), "that it is ahead".into()),
        tile(
            "Score",
            format!("{:.1}%", standing.percent()),
            format!("+{wins} ={draws} \u{2212}{losses}"),
        ),
    ];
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

fn tournament_sections(page: &mut Page, tally: &Tally) {
    let ranking = tally.ranking();
    let rated = ranking.iter().map(|&(player, rating)| {
        let Rating { elo, error } = rating?;
        Some(interval(tally.players()[player].clone(), elo, [elo - error, elo + error]))
    });
    if let Some(rows) = rated.collect::<Option<Vec<_>>>() {
        let caption = "Maximum-likelihood Elo against the average player, with 95% intervals.";
        page.section("Ratings", caption, html::intervals("Elo", &rows));
    }
    page.section("Standings", "", html::table(&tables::ratings(tally, &ranking), 2));
    let shade = |row: usize, column: usize| {
        tally.standing(ranking[row].0, ranking[column].0).percent() / 50.0 - 1.0
    };
    page.section(
        "Cross table",
        "The points of each row against each column, out of the games played.",
        html::shaded_table(&tables::cross(tally, &ranking), 2, shade),
    );
    if (1..=MAX_PAIRINGS_DRAWN).contains(&tally.standings().count()) {
        pairing_sections(page, tally, &ranking);
    }
}

fn pairing_sections(page: &mut Page, tally: &Tally, ranking: &Ranking) {
    let header = ["Pairing"].into_iter().chain(PAIR_SCORES).map(String::from);
    let (mut leads, mut pairs) = (Vec::new(), vec![header.collect()]);
    let ranked = ranking.iter().enumerate();
    let twos = ranked.flat_map(|(rank, a)| ranking[rank + 1..].iter().map(|b| (a.0, b.0)));
    for (a, b) in twos.filter(|&(a, b)| tally.standing(a, b).games.games() > 0) {
        let standing = tally.standing(a, b);
        let name = format!("{} vs {}", tally.players()[a], tally.players()[b]);
        let Estimate { elo, low, high, .. } = standing.estimate();
        leads.push(interval(name.clone(), elo, [low, high]));
        pairs.push([name].into_iter().chain(standing.pairs.0.map(|it| it.to_string())).collect());
    }
    let caption = "The first player's lead, from the games of those two alone.";
    page.section("Head to head", caption, html::intervals("Elo", &leads));
    if tally.is_paired() {
        let caption = "What the first player scored in the two games of each opening.";
        page.section("Pairs", caption, html::table(&pairs, 1));
    }
}
