//! A road as a document, a plot and JSON.

use darkswitch::personality::{Group, Key};

use super::road::{Road, RunnerUp, Step};
use crate::lab::experiments::survey::Effect;
use crate::lab::output::html::{self, Forest, Interval, Plot, Point, Series};
use crate::lab::output::text::{count, tidy};
use crate::lab::output::{Cell, Document, Form, Json, Table};

const LEGEND: &str = "Gain is the Elo of a step against the one before, in games that had no part \
    in choosing it, with half its 95% interval.";
const TOTAL_LEGEND: &str = "Sum adds the gains up. Total is fitted to all the matches, those across \
    several steps too, and is the better guide to the lead over the first personality.";
const RUNNER_UP_LEGEND: &str = "The survey saw these next, and their figures are rough and somewhat \
    lucky. Several changes that must come together are ranked by their mean gain.";

impl Road {
    pub fn document(&self) -> Document {
        let mut document = Document::titled(&self.title(), &self.method());
        document.only(&[Form::Text, Form::Markdown], |prose| _ = prose.sentence(self.method()));
        if self.steps.is_empty() {
            document.conclusion("No step has been measured yet.");
            return document;
        }
        document
            .section("The climb", "Bars are 95% intervals.")
            .figure(html::curves(&self.climb()));
        document
            .only(&[Form::Text, Form::Markdown], |prose| _ = prose.main_table(self.table(false)));
        document.section("Every step", "");
        document.only(&[Form::Html], |page| _ = page.table(self.table(true)));
        let forest = self.forest();
        document.section("Each step's gain", &forest.legend()).figure(forest.html());
        document.conclusion(self.conclusion()).sentence(LEGEND);
        document.sentences((self.steps.len() > 1).then_some(TOTAL_LEGEND)).sentences(&self.notes);
        self.add_runners_up(&mut document);
        self.add_spans(&mut document);
        document.section("The switches", "").figure(self.switches());
        let last = self.steps.last().map(|step| self.path(step)).unwrap_or_default();
        document.sentence(format!("Each step is a personality, such as {last}."));
        document.sentence(format!("Command: {}", self.command));
        self.warnings().for_each(|warning| _ = document.warning(warning));
        document
    }

    /// An SVG image that can stand alone.
    pub fn plot(&self) -> String {
        self.forest().svg(&self.title(), &format!("{}\nCommand: {}", self.method(), self.command))
    }

    pub fn json(&self) -> Json {
        let (sums, totals) = (self.sums(), self.totals());
        let step = |(index, step): (usize, &Step)| {
            let runner_up = |RunnerUp { name, gain }: &RunnerUp| {
                with_effect(Json::object().with("name", name), "elo", Some(*gain))
            };
            let json = Json::object().with("name", &step.name);
            let json = with_effect(json, "elo", self.gain(&step.encounter).ok());
            with_effect(json, "total", totals.get(index).copied())
                .with("sum", sums.get(index).copied())
                .with("personality", self.path(step))
                .with("changes", Json::array(&step.changes))
                .with("games", step.encounter.pairs.games())
                .with("depth", step.encounter.depths.map(|[_, own]| own))
                .with("speed", self.speed_at(index + 1))
                .with("runners_up", Json::array(step.runners_up.iter().map(runner_up)))
        };
        let spans = self.spans.iter().map(|it| {
            let json = Json::object().with("from", it.span[0]).with("to", it.span[1]);
            with_effect(json, "elo", self.gain(it).ok()).with("games", it.pairs.games())
        });
        Json::document(1)
            .with("from", &self.from)
            .with("to", &self.to)
            .with("command", &self.command)
            .with("folder", self.folder.display().to_string())
            .with("games", self.games)
            .with("steps", Json::array(self.steps.iter().enumerate().map(step)))
            .with("spans", Json::array(spans))
            .with("notes", Json::array(&self.notes))
            .with("warnings", Json::array(self.warnings()))
    }

    /// The last step's lead over the first personality.
    pub fn total(&self) -> Option<Effect> {
        self.totals().get(self.steps.len().checked_sub(1)?).copied()
    }

    /// A line on the last step, for those who wait.
    pub fn news(&self) -> Option<String> {
        let step = self.steps.last()?;
        let gain =
            self.gain(&step.encounter).map_or_else(|why| why.to_string(), |it| it.to_string());
        Some(format!("Step {}, {}: {gain}", self.steps.len(), step.name))
    }

    fn title(&self) -> String {
        format!("From {} towards {}", self.from, self.to)
    }

    fn method(&self) -> String {
        format!("{} at {}.", count(self.games, "game"), self.conditions)
    }

    fn path(&self, step: &Step) -> String {
        self.folder.join(&step.file).display().to_string()
    }

    fn conclusion(&self) -> String {
        match (&self.steps[..], self.total()) {
            ([step], Some(gain)) => format!("{} gains {gain} Elo over {}.", step.name, self.from),
            (steps, Some(total)) => {
                format!("{} steps gain {total} Elo over {}.", steps.len(), self.from)
            }
            _ => "A step won or lost every game, so no total can be told from there on.".into(),
        }
    }

    fn warnings(&self) -> impl Iterator<Item = String> {
        let all = self.steps.iter().map(|step| &step.encounter).chain(&self.spans);
        all.flat_map(|it| {
            let [earlier, later] = it.span;
            it.warnings.iter().map(move |text| format!("Step {later} against {earlier}: {text}"))
        })
    }

    /// A page says below each step what it does.
    fn table(&self, is_for_page: bool) -> Table {
        let (sums, totals) = (self.sums(), self.totals());
        let is_charged = self.steps.iter().any(|step| step.speed.is_some());
        let titles = ["Step", "Adds", "Gain", "Sum", "Total", "Depth"].into_iter();
        let titles = titles.chain(is_charged.then_some("Speed")).chain(is_for_page.then_some(""));
        let mut table = Table::new(titles).text_columns([1]).ending_in_notes(is_for_page);
        let depth = |step: &Step, side: usize| {
            let depth = step.encounter.depths.map(|depths| format!("{:.1}", depths[side]));
            Cell::from(depth.unwrap_or_default())
        };
        let first = [0.into(), (&self.from).into()].into_iter().chain(vec![Cell::default(); 3]);
        table.push(first.chain([depth(&self.steps[0], 0)]));
        for (index, step) in self.steps.iter().enumerate() {
            let gain = self.gain(&step.encounter);
            let name = Cell::from(&step.name);
            let mut cells = vec![
                (index + 1).into(),
                name.leading_to(groups(step).last().map(|group| group.name)),
                gain.map_or_else(|why| Cell::no_figure(&why.to_string()), cell),
                sums.get(index).map_or_else(Cell::default, |&sum| {
                    Cell::figure(format!("{:+.0}", tidy(sum, 0)), format!("{sum:.2}"))
                }),
                totals.get(index).copied().map_or_else(Cell::default, cell),
                depth(step, 1),
            ];
            cells.extend(step.speed.map(|speed| speed.cell()));
            cells.extend(is_for_page.then(|| sentence(step).into()));
            table.push(cells);
        }
        table
    }

    fn climb(&self) -> Plot {
        let series = |name: &str, heights: Vec<(f64, Option<f64>)>| {
            let point = |(x, (y, error)): (i32, (f64, Option<f64>))| Point {
                x: x.into(),
                y,
                range: error.map(|error| (y - error, y + error)),
            };
            let points = (0..).zip([(0.0, None)].into_iter().chain(heights)).map(point);
            Series { name: name.into(), points: points.collect() }
        };
        let totals = self.totals().iter().map(|total| (total.elo, Some(total.error))).collect();
        let sums = self.sums().into_iter().map(|sum| (sum, None)).collect();
        Plot {
            x_label: "Step".into(),
            y_label: format!("Elo over {}", self.from),
            series: vec![series("Total", totals), series("Sum of the gains", sums)],
            ..Plot::default()
        }
    }

    fn forest(&self) -> Forest {
        let row = |(number, step): (u32, &Step)| {
            let gain = self.gain(&step.encounter).ok()?;
            let interval = Interval::around(gain.elo, gain.error, gain.to_string());
            Some((format!("{number}. {}", step.name), interval))
        };
        Forest::of_elo((1..).zip(&self.steps).filter_map(row))
    }

    /// Text has only those of the last step, which say what to try after it.
    fn add_runners_up(&self, document: &mut Document) {
        let table = |skipped: usize| {
            let rows = (1..).zip(&self.steps).skip(skipped).flat_map(|(number, step)| {
                let row = move |it: &RunnerUp| [number.into(), (&it.name).into(), cell(it.gain)];
                step.runners_up.iter().map(row)
            });
            Table::new(["Step", "Runner-up", "Gain"]).text_columns([1]).with_rows(rows)
        };
        if self.steps.last().is_some_and(|step| !step.runners_up.is_empty()) {
            document.only(&[Form::Text, Form::Markdown], |prose| {
                prose.table(table(self.steps.len() - 1)).sentence(RUNNER_UP_LEGEND);
            });
        }
        if self.steps.iter().any(|step| !step.runners_up.is_empty()) {
            document.only(&[Form::Html], |page| {
                page.section("Runners-up", RUNNER_UP_LEGEND).table(table(0));
            });
        }
    }

    fn add_spans(&self, document: &mut Document) {
        let sums = [vec![0.0], self.sums()].concat();
        let rows = self.spans.iter().map(|it| {
            let [earlier, later] = it.span;
            let sum = sums.get(later).map(|sum| format!("{:+.0}", tidy(sum - sums[earlier], 0)));
            let gain = self.gain(it).map_or_else(|why| Cell::no_figure(&why.to_string()), cell);
            [format!("{earlier} to {later}").into(), gain, sum.unwrap_or_default().into()]
        });
        let table = Table::new(["Steps", "Gain", "Sum of their gains"]).with_rows(rows);
        if !self.spans.is_empty() {
            document.only(&[Form::Html], |page| {
                page.section("Longer spans", "Matches across several steps.").table(table);
            });
        }
    }

    fn switches(&self) -> html::Html {
        let mut all: Vec<&Group> = Vec::new();
        for group in self.steps.iter().flat_map(groups) {
            all.retain(|known| known.name != group.name);
            all.push(group);
        }
        html::definitions(all.iter().map(|group| (group.name, group.paragraphs().collect())))
    }
}

fn cell(effect: Effect) -> Cell {
    Cell::estimate(effect, effect.elo, effect.error)
}

fn with_effect(json: Json, name: &str, effect: Option<Effect>) -> Json {
    json.with(name, effect.map(|effect| effect.elo))
        .with(&format!("{name}_error"), effect.map(|effect| effect.error))
}

fn group_of(change: &str) -> Option<&'static Group> {
    Group::find(change.split(['.', ' ']).next()?)
}

fn groups(step: &Step) -> impl Iterator<Item = &'static Group> {
    step.changes.iter().filter_map(|change| group_of(change))
}

/// What a step does, in the words of the switch table.
fn sentence(step: &Step) -> String {
    let words = |change: &String| {
        let key = Key::find(change.split('=').next()?);
        let summary =
            key.map(|key| key.doc.trim().to_owned()).or(group_of(change).map(Group::summary))?;
        Some(match change.split_once(' ') {
            Some((_, "off")) => format!("No longer: {summary}"),
            Some((_, "values")) => format!("With other values: {summary}"),
            _ => summary,
        })
    };
    match step.changes.join(" + ") == step.name {
        true => Vec::from_iter(step.changes.iter().filter_map(words)).join(" "),
        false => format!("All of {} at once.", step.changes.join(", ")),
    }
}
