//! An ablation's report as a document, and its plot.

use super::report::{AblationReport, Games, Metric, VariantResult};
use super::workload::Pass;
use crate::lab::games::subject::{self, SweptKey};
use crate::lab::output::html::{self, Forest, Interval, Panel, Plot, Point, Series, Tile};
use crate::lab::output::text::{tidy, typeset};
use crate::lab::output::{Cell, Document, Form, Table};

impl AblationReport {
    pub fn document(&self) -> Document {
        let method = self.method();
        let mut document = Document::titled(&self.title(), &method.join(" "));
        document.only(&[Form::Text, Form::Markdown], |prose| _ = prose.sentences(method));
        document.figure(html::tiles(&self.tiles()));
        if let Some(SweptKey { name, .. }) = self.plan.sweep.first() {
            for &metric in self.metrics() {
                let heading = format!("{} by {name}", metric.title());
                document.section(&heading, "").figure(html::curves(&self.curves(metric)));
            }
        }
        let forest = self.forest();
        document.section("Every variant", &forest.legend()).figure(forest.html());
        document.section("Figures", "").main_table(self.table());
        self.grid().into_iter().for_each(|grid| _ = document.section("Grid", "").table(grid));
        self.add_legend(&mut document);
        self.add_warnings(&mut document);
        document
    }

    /// An SVG image that can stand alone.
    pub fn plot(&self) -> String {
        let workload = &self.plan.workload;
        let games = self.conditions.as_ref().map(|games| format!("; {games}")).unwrap_or_default();
        let method =
            format!("{} positions to depth {}{games}.", workload.positions.len(), workload.depth);
        self.forest().svg(&self.title(), &method)
    }

    fn title(&self) -> String {
        format!("What each change does to {}", self.plan.subject.name())
    }

    /// What was measured, in sentences.
    fn method(&self) -> Vec<String> {
        let super::Ablation { subject, workload, rounds, shard, .. } = &self.plan;
        let repeats = if *rounds > 1 { format!(", timed {rounds} times") } else { String::new() };
        let searches = format!(
            "Base: {} ({}). Searches: {}, {} positions to depth {}{repeats}.",
            subject.name(),
            subject.hash(),
            workload.name,
            workload.positions.len(),
            workload.depth,
        );
        let games = self.conditions.iter().map(|games| format!("Games: {games}."));
        let shard = shard.map(|shard| format!("These are the variants of shard {shard}."));
        [searches].into_iter().chain(games).chain(shard).collect()
    }

    fn add_legend(&self, document: &mut Document) {
        document.sentence("Figures compare each variant with the base.").explain_mark().sentence(
            "Errors are 95% intervals. They cover the choice of positions as well as the timing.",
        );
        document.sentences(subject::left_out_sentence(&self.plan.subject.knobs.left_out()));
        if self.results.iter().any(|result| result.pass.capped) {
            let cap = self.plan.cap;
            document
                .sentence(format!("A capped variant was stopped at {cap} times the base's nodes."));
        }
        if self.results.iter().any(|result| matches!(result.games, Games::Pointless(_))) {
            document.sentence(
                "No games are spent on a variant that must play the base's moves under these limits.",
            );
        }
    }

    /// Each warning about the games once, with the variants that it concerns.
    fn add_warnings(&self, document: &mut Document) {
        for (name, fault) in &self.failures {
            document.warning(format!("{name} is left out: {fault}"));
        }
        let mut all: Vec<(&str, Vec<String>)> = Vec::new();
        for result in self.sorted() {
            for warning in result.warnings() {
                match all.iter_mut().find(|(known, _)| *known == warning.sentence) {
                    Some((_, labels)) => labels.push(result.variant.name.clone()),
                    None => all.push((&warning.sentence, vec![result.variant.name.clone()])),
                }
            }
        }
        let played = self.results.iter().filter(|result| matches!(result.games, Games::Played(_)));
        let matches = played.count();
        for (sentence, labels) in all {
            let is_general = labels.len() == matches && matches > 1;
            let subject = if is_general { "every match".to_owned() } else { labels.join("; ") };
            document.warning(format!("For {subject}: {sentence}"));
        }
    }

    fn table(&self) -> Table {
        let has_suite = !self.plan.workload.problems.is_empty();
        let solved =
            |pass: &Pass| has_suite.then(|| self.solved(pass).map_or("-".into(), Cell::from));
        let metrics = || self.metrics().iter().copied();
        let mut header = vec!["Variant"];
        header.extend(metrics().map(Metric::title).chain(has_suite.then_some("Solved")));
        header.extend(["Size", "Notes"]);
        let mut table = Table::new(header).ending_in_notes(true);
        let size = format!("{:.1} kB", self.base_bytes as f64 / 1000.0);
        let mut cells = vec![Cell::from("base")];
        cells.extend(metrics().map(|metric| self.base_cell(metric)).chain(solved(&self.base_pass)));
        table.push(cells.into_iter().chain([Cell::figure(size, self.base_bytes)]));
        for result in self.sorted() {
            let growth = tidy((result.bytes as f64 - self.base_bytes as f64) / 1000.0, 1);
            let mut cells = vec![Cell::from(result.variant.name.clone())];
            cells.extend(metrics().map(|metric| self.cell(result, metric)));
            cells.extend(solved(&result.pass));
            cells.push(Cell::figure(format!("{growth:+.1} kB"), result.bytes));
            table.push(cells.into_iter().chain([self.notes(result).join("; ").into()]));
        }
        table
    }

    /// In CSV the base's ratio is 1, and its own figure has a column beside the ratios.
    fn base_cell(&self, metric: Metric) -> Cell {
        let timing = &self.base_pass.timing;
        let own = |text: String, value: f64| Cell::figure(text, 1).with("of the base", value);
        let seconds = timing.total_seconds();
        let speed = timing.nodes_per_second();
        match metric {
            Metric::Elo => 0.into(),
            Metric::Time => own(format!("{seconds:.3} s"), tidy(seconds, 6)),
            Metric::Nodes => own(timing.total_nodes().to_string(), timing.total_nodes() as f64),
            Metric::Speed => own(format!("{:.2} M", speed / 1e6), speed.round()),
        }
    }

    fn cell(&self, result: &VariantResult, metric: Metric) -> Cell {
        match (result.ratio(metric), self.figure(result, metric)) {
            (Some(ratio), _) => ratio.cell(),
            (_, Ok(Interval { text, is_bound: true, .. }) | Err(text)) => Cell::no_figure(&text),
            (_, Ok(Interval { text, value, low, high, is_significant, .. })) => {
                Cell::estimate(text, value, (high - low) / 2.0).marked(is_significant)
            }
        }
    }

    /// The table of a sweep of two keys.
    fn grid(&self) -> Option<Table> {
        let [down, across] = &self.plan.sweep[..] else { return None };
        let metric = self.metrics()[0];
        let label =
            |swept: &SweptKey, value: &String| self.plan.subject.knobs.label(&swept.name, value);
        let heading = across.values.iter().map(|value| label(across, value));
        let mut table = Table::new([metric.title().to_owned()].into_iter().chain(heading));
        for (value, results) in down.values.iter().zip(self.results.chunks(across.values.len())) {
            let cells = results.iter().map(|result| self.cell(result, metric));
            table.push([label(down, value).into()].into_iter().chain(cells));
        }
        Some(table)
    }

    fn forest(&self) -> Forest {
        let sorted = self.sorted();
        let panel = |metric: Metric| Panel {
            title: metric.title(),
            is_elo: metric == Metric::Elo,
            intervals: sorted.iter().map(|result| self.figure(result, metric)).collect(),
        };
        Forest {
            labels: sorted.iter().map(|result| result.variant.name.clone()).collect(),
            panels: [self.metrics()[0], Metric::Nodes, Metric::Speed].map(panel).into(),
            remarks: sorted.iter().map(|result| result.doubts().join("; ")).collect(),
        }
    }

    /// How many variants stand clear of the noise, and the extremes among them.
    fn tiles(&self) -> Vec<Tile> {
        let metric = self.metrics()[0];
        let significant = |result| {
            let figure = self.figure(result, metric).ok().filter(|figure| figure.is_significant)?;
            Some((metric.merit(&figure), figure.text, result))
        };
        let mut clear = Vec::from_iter(self.results.iter().filter_map(significant));
        clear.sort_by(|left, right| left.0.total_cmp(&right.0));
        let capped = self.results.iter().filter(|result| result.pass.capped).count();
        let count = Tile {
            label: "Variants".into(),
            value: self.results.len().to_string(),
            note: format!("{} significant, {capped} capped", clear.len()),
        };
        let names =
            if metric == Metric::Elo { ["Weakest", "Strongest"] } else { ["Slowest", "Fastest"] };
        let worst = clear.first().filter(|(merit, ..)| *merit < 0.0);
        let best = clear.last().filter(|(merit, ..)| *merit > 0.0);
        let extremes = names.into_iter().zip([worst, best]).filter_map(|(name, extreme)| {
            let (_, text, result) = extreme?;
            let label = format!("{name}: {}", metric.title());
            Some(Tile { label, value: typeset(text), note: result.variant.name.clone() })
        });
        [count].into_iter().chain(extremes).collect()
    }

    /// The first key of a sweep along the bottom, and a curve for each setting of the others.
    fn curves(&self, metric: Metric) -> Plot {
        let SweptKey { name, values } = &self.plan.sweep[0];
        let count = self.results.len() / values.len();
        let shown = |value: f64| if metric == Metric::Elo { value } else { 100.0 * value.exp_m1() };
        let point = |(index, result): (usize, &VariantResult)| {
            let figure = self.figure(result, metric).ok().filter(|figure| !figure.is_bound)?;
            let range = Some((shown(figure.low), shown(figure.high)));
            Some(Point { x: index as f64, y: shown(figure.value), range })
        };
        let series = |first: usize| {
            let results = self.results[first..].iter().step_by(count);
            let name = subject::label(
                &*self.plan.subject.knobs,
                &self.results[first].variant.overrides[1..],
            );
            Series { name, points: results.enumerate().filter_map(point).collect() }
        };
        Plot {
            x_label: name.clone(),
            y_label: if metric == Metric::Elo { "Elo" } else { "Change, %" }.into(),
            x_names: values.clone(),
            rules: vec![(0.0, "base".into())],
            series: (0..count).map(series).collect(),
            ..Plot::default()
        }
    }
}
