//! A survey's report as a document, and its plot.

use super::limit::Limit;
use super::model::{Effect, least_discovery};
use super::plan::{CHANGES, RowRole, SurveyPlan};
use super::report::{Figure, LimitResult, SurveyReport};
use crate::lab::games::stats::MIN_OBSERVATIONS;
use crate::lab::games::subject::left_out_sentence;
use crate::lab::output::html::{self, Forest, Interval, Plot, Point, Series};
use crate::lab::output::text::{count, tidy};
use crate::lab::output::{Cell, Document, Form, Table};

const LEGEND: &str = "Each figure is the Elo of that change alone, with half its 95% interval. \
    A * marks a row that differs from zero, and at most 5% of the marks are expected to be chance.";
const SIGN_LEGEND: &str = " So a negative figure for turning a heuristic off means that it helps. \
    A placebo changes nothing, and shows how far chance alone moves a row.";
const SCALING_LEGEND: &str = "Per doubling is the Elo that a change gains each time that the search \
    doubles. Where its sign opposes the row's, the effect fades in longer games, and may turn.";
const DEPTH_LEGEND: &str =
    "At a fixed depth nodes are free, which flatters extensions and wrongs pruning.";
/// The style sheet has this many colours.
const CURVES_PER_PLOT: usize = 6;
/// A survey that shows no loss says how many games would show one of this many Elo.
const MODEST_EFFECT: f64 = 20.0;

impl SurveyReport {
    pub fn document(&self) -> Document {
        let mut document = Document::titled(&self.title(), &self.method());
        document.only(&[Form::Text, Form::Markdown], |prose| _ = prose.sentence(self.method()));
        let forest = self.forest();
        document.section("Sorted by Elo", &(forest.legend() + SIGN_LEGEND)).figure(forest.html());
        document.section("Every row", "").table(self.table(&[]));
        let provenance = self.provenance();
        document.csv_table(self.table(&provenance));
        self.add_depth_plots(&mut document);
        self.add_numbers(&mut document);
        self.add_interactions(&mut document);
        self.add_unmeasured(&mut document);
        document.conclusion(self.conclusion()).sentence(LEGEND);
        document.sentences(self.scaling.as_ref().map(|_| SCALING_LEGEND));
        document.sentences(matches!(self.main().limit, Limit::Depth(_)).then_some(DEPTH_LEGEND));
        document.sentences(left_out_sentence(&self.plan.left_out));
        document.sentences(self.main().mean_elo_from_base().map(|elo| {
            format!(
                "On average a player differed from {} in {:.1} changes, whose effects add up to {:+.0} Elo.",
                self.plan.player,
                self.main().fit.mean_changes,
                tidy(elo, 0),
            )
        }));
        document.sentences(provenance.iter().map(|(title, text)| format!("{title}: {text}")));
        self.warnings.iter().for_each(|warning| _ = document.warning(&warning.sentence));
        document
    }

    /// An SVG image that can stand alone.
    pub fn plot(&self) -> String {
        let LimitResult { games, limit, .. } = self.main();
        let provenance =
            self.provenance().into_iter().map(|(title, text)| format!("\n{title}: {text}"));
        self.forest().svg(
            &self.title(),
            &format!("{games} games at {limit}.{}", String::from_iter(provenance)),
        )
    }

    /// What somebody else needs in order to repeat the survey.
    fn provenance(&self) -> Vec<(&'static str, String)> {
        let SurveyPlan { hash, source, engine_name, .. } = &self.plan;
        let source = match source {
            Some(source) => format!("settings {hash}, code {source}"),
            None => format!("{}, binary {hash}", engine_name.as_deref().unwrap_or("an executable")),
        };
        let seeds = Vec::from_iter(self.seeds.iter().map(u64::to_string)).join(", ");
        let command = self.command.clone().map(|command| ("Command", command));
        command.into_iter().chain([("Seed", seeds), ("Source", source)]).collect()
    }

    fn title(&self) -> String {
        format!("What each change is worth to {}", self.plan.player)
    }

    fn method(&self) -> String {
        let Self { plan, games, limits, .. } = self;
        let limits = Vec::from_iter(limits.iter().map(reach)).join(", ");
        let speed = match self.main().limit {
            _ if plan.charges_speed => ", each switch charged for its speed",
            Limit::Nodes(_) => ", equal nodes",
            _ => "",
        };
        format!(
            "Survey of {}: {games} games at {limits}{speed}; openings: {}.",
            plan.player, plan.book
        )
    }

    fn conclusion(&self) -> String {
        let main = self.main();
        let Some(error) = self.median_error(main) else {
            return "No row has a figure from the games. The table says why.".to_owned();
        };
        let figures = Vec::from_iter(self.plan.rows_of(CHANGES).map(|row| main.figures[row]));
        let marked = figures.iter().filter(|figure| figure.is_discovery);
        let (gains, losses): (Vec<Effect>, Vec<Effect>) =
            marked.filter_map(|figure| figure.effect.ok()).partition(|effect| effect.elo > 0.0);
        let shown = |effects: &[Effect]| match effects.len() {
            0 => "None is shown to".to_owned(),
            1 => "1 is shown to".to_owned(),
            number => format!("{number} are shown to"),
        };
        let mut words = format!(
            "{} at {}. {} weaken {}. {} strengthen it. The median error is {error:.1} Elo.",
            count(figures.len() as u64, "change"),
            main.limit,
            shown(&losses),
            self.plan.player,
            shown(&gains),
        );
        if losses.is_empty() {
            words += &self.games_to_show(&figures, error);
        }
        words
    }

    /// What it would take to show a loss, as errors fall with the root of the games.
    fn games_to_show(&self, figures: &[Figure], median_error: f64) -> String {
        let margin = least_discovery(figures.len());
        let least = (2 * MIN_OBSERVATIONS * self.limits.len() as u64) as f64;
        // An effect that is not shown yet needs more games, whatever the formula says.
        let games_for = |Effect { elo, error }| {
            let games = least.max(self.games as f64 * (margin * error / elo).powi(2).max(1.2));
            tidy(games, 1 - games.log10() as i32)
        };
        let elo = MODEST_EFFECT.min(margin * median_error / 2.0).ceil();
        let modest = games_for(Effect { elo, error: median_error });
        let effects = figures.iter().filter_map(|figure| figure.effect.ok());
        let clearest = effects.filter(|effect| effect.elo < 0.0).map(games_for).reduce(f64::min);
        let sooner = clearest.filter(|&games| games < modest).map_or(String::new(), |games| {
            format!(", and the clearest loss here, if it is real, about {games:.0}")
        });
        format!(" To show an effect of {elo} Elo would take about {modest:.0} games{sooner}.")
    }

    fn forest(&self) -> Forest {
        let interval = |row: usize| {
            let Figure { effect, is_discovery } = self.main().figures[row];
            let effect =
                effect.ok().filter(|_| self.plan.rows[row].role != RowRole::NodeDoubling)?;
            let interval = Interval::around(effect.elo, effect.error, effect.to_string());
            let name = self.plan.rows[row].name.clone();
            Some((name, Interval { is_significant: is_discovery, ..interval }))
        };
        Forest::of_elo(self.sorted().into_iter().filter_map(interval))
    }

    /// The main table has only the columns in which some row has an entry. Each of `constants` is a
    /// column more, with one text in every row.
    fn table(&self, constants: &[(&str, String)]) -> Table {
        let sorted = self.sorted();
        let mut columns: Vec<(String, Vec<Option<Cell>>)> = Vec::new();
        let mut add = |title: &str, cell: &dyn Fn(usize) -> Option<Cell>| {
            let cells = Vec::from_iter(sorted.iter().map(|&row| cell(row)));
            columns.extend(cells.iter().any(Option::is_some).then(|| (title.to_owned(), cells)));
        };
        add("Change", &|row| Some((&self.plan.rows[row].name).into()));
        let marked = |Figure { effect, is_discovery }| {
            cell(effect, if is_discovery { "* " } else { "" }, "").marked(is_discovery)
        };
        for LimitResult { limit, figures, .. } in &self.limits {
            let title = if self.limits.len() == 1 { "Elo" } else { &format!("Elo at {limit}") };
            add(title, &|row| Some(marked(figures[row])));
        }
        add("Per doubling", &|row| {
            Some(self.scaling.as_ref()?[row]).filter(|figure| figure.effect.is_ok()).map(marked)
        });
        add("Speed", &|row| Some(self.speed(row)?.cell()));
        add("Direct match", &|row| self.direct_cell(row));
        add("Notes", &|row| {
            Some(self.notes(row).join("; ")).filter(|notes| !notes.is_empty()).map(Cell::from)
        });
        constants.iter().for_each(|(title, text)| add(title, &|_| Some(text.into())));
        let row = |place: usize| {
            columns.iter().map(move |(_, cells)| cells[place].clone().unwrap_or_default())
        };
        Table::new(columns.iter().map(|(title, _)| title))
            .ending_in_notes(columns.last().is_some_and(|(title, _)| title == "Notes"))
            .with_rows((0..sorted.len()).map(row))
    }

    fn direct_cell(&self, row: usize) -> Option<Cell> {
        let (evidence, games) = self.direct[row].as_ref()?;
        let effect = evidence.elo.map(Effect::from);
        Some(cell(effect, "", &format!(" in {games} games")).with("games", games))
    }

    fn add_depth_plots(&self, document: &mut Document) {
        let is_measured =
            |&row: &usize| self.limits.iter().any(|it| it.figures[row].effect.is_ok());
        let measured = Vec::from_iter(self.sorted().into_iter().filter(is_measured));
        let series = |&row: &usize| {
            let limits = (0..).zip(&self.limits);
            let points = limits.filter_map(|(x, limit)| point(x, limit.figures[row])).collect();
            Series { name: self.plan.rows[row].name.clone(), points }
        };
        for rows in measured.chunks(CURVES_PER_PLOT).filter(|_| self.limits.len() > 1) {
            let x_names = self.limits.iter().map(reach).collect();
            let plot = Plot { x_names, ..elo_plot("Limit", rows.iter().map(series).collect()) };
            let caption = "The rows come in the order of the table.";
            document.section("Worth by depth", caption).figure(html::curves(&plot));
        }
    }

    fn add_numbers(&self, document: &mut Document) {
        let curves = self.curves();
        if curves.is_empty() {
            return;
        }
        let mut table = Table::new(["Number", "Now", "Step", "Elo per step", "Best value"]);
        for curve in &curves {
            let best = curve.best.map_or("not shown".to_owned(), |best| best.to_string());
            let step = format!("+{}", curve.step);
            let slope = cell(Ok::<_, &str>(curve.slope), "", "");
            table.push([curve.key.into(), curve.value.into(), step.into(), slope, best.into()]);
        }
        let caption = "The slope at the present value, and the peak if the games show one.";
        document.section("Numbers", caption).table(table);
        let figures = &self.main().figures;
        for curve in curves {
            if curve.best.is_some()
                || curve.points.iter().any(|&(_, row)| figures[row].is_discovery)
            {
                let tried = curve.points.iter().filter_map(|&(x, row)| point(x, figures[row]));
                let base = Point { x: curve.value.into(), y: 0.0, range: None };
                let mut points = Vec::from_iter(tried.chain([base]));
                points.sort_by(|left, right| left.x.total_cmp(&right.x));
                let plot = elo_plot(curve.key, vec![Series { name: curve.key.into(), points }]);
                let caption = "Elo against the present value.";
                document.section(curve.key, caption).figure(html::curves(&plot));
            }
        }
    }

    fn add_interactions(&self, document: &mut Document) {
        let mut table = Table::new(["Together", "Limit", "Elo beyond their sum"]);
        for (index, names) in self.plan.interaction_names().enumerate() {
            for LimitResult { limit, fit, .. } in &self.limits {
                let effect = fit.interaction(index).map_err(|why| why.words());
                table.push([
                    names.join(" and ").into(),
                    limit.to_string().into(),
                    cell(effect, "", ""),
                ]);
            }
        }
        if !self.plan.interactions.is_empty() {
            let caption = "What two changes are worth together, less the sum of the two alone.";
            document.section("Interactions", caption).table(table);
        }
    }

    fn add_unmeasured(&self, document: &mut Document) {
        let mut table =
            Table::new(["Not in the survey", "Why, or its direct match"]).text_columns(0..2);
        for (row, reason) in self.unmeasured() {
            let shown = self.direct[row].as_ref().map_or(reason.to_owned(), |(evidence, games)| {
                let elo = words(&evidence.elo.map(Effect::from));
                [vec![format!("{elo} in {games} games")], self.notes(row)].concat().join("; ")
            });
            table.push([&self.plan.rows[row].name, &shown]);
        }
        if self.unmeasured().next().is_some() {
            document.section("Other changes", "What these games could not measure.").table(table);
        }
    }
}

/// A limit, with the depth or the nodes that it came to.
fn reach(LimitResult { limit, depth, nodes_searched, .. }: &LimitResult) -> String {
    match (limit, nodes_searched) {
        (Limit::Depth(_), Some(nodes)) => format!("{limit} ({nodes:.0} nodes)"),
        (Limit::Depth(_), None) => limit.to_string(),
        _ => format!("{limit} (depth {depth:.0})"),
    }
}

fn words(effect: &Result<Effect, impl ToString>) -> String {
    effect.as_ref().map_or_else(ToString::to_string, Effect::to_string)
}

/// An effect or the reason for none, between two texts.
fn cell(effect: Result<Effect, impl ToString>, before: &str, after: &str) -> Cell {
    let text = format!("{before}{}{after}", words(&effect));
    effect.map_or(Cell::no_figure(&text), |effect| Cell::estimate(&text, effect.elo, effect.error))
}

fn elo_plot(x_label: &str, series: Vec<Series>) -> Plot {
    Plot { x_label: x_label.into(), y_label: "Elo".into(), series, ..Plot::default() }
}

fn point(x: i32, figure: Figure) -> Option<Point> {
    let Effect { elo, error } = figure.effect.ok()?;
    Some(Point { x: x.into(), y: elo, range: Some((elo - error, elo + error)) })
}
