//! `darkswitch runs`.

use std::fs;
use std::path::Path;

use super::args::Format;
use super::{Args, Command, Flag, MANY, Result, note, out};
use crate::lab::experiments::listing::{self, Entry};
use crate::lab::experiments::report::{self, Choices};
use crate::lab::experiments::survey;
use crate::lab::output::html::Page;
use crate::lab::output::json::Json;
use crate::lab::store::{Kind, cannot};

const USUAL_FOLDER: &str = "runs";

pub static COMMAND: Command = Command {
    name: "runs",
    summary: "List every run with its result",
    operands: "[DIR...]",
    operand_count: 0..=MANY,
    details: "Lists the runs of every kind in these folders, or in runs/, the newest last.",
    flags: &[
        Flag::value("html", "FILE", "Also write a page that links to a report of each run"),
        Flag::MARKDOWN,
        Flag::JSON,
    ],
    examples: &["darkswitch runs", "darkswitch runs runs/night --html night.html"],
    run,
};

fn run(args: &Args) -> Result {
    let format = args.format()?;
    let mut roots: Vec<&Path> = args.operands().iter().map(Path::new).collect();
    roots.extend(
        Some(Path::new(USUAL_FOLDER)).filter(|it| args.operands().is_empty() && it.is_dir()),
    );
    let entries =
        listing::find(&roots, std::thread::available_parallelism().map_or(1, usize::from))?;
    match format {
        Format::Json => {
            out!(
                "{:#}",
                Json::document(1).with("runs", Json::array(entries.iter().map(Entry::json)))
            );
        }
        Format::Tables(_) if entries.is_empty() => out!("There are no runs here."),
        Format::Tables(markup) => out!("{}", listing::table(&entries).render(markup)),
    }
    if let Some(file) = args.path("html") {
        write_pages(&entries, file)?;
        note!("Wrote {}", file.display());
    }
    Ok(())
}

/// The reports go into a folder beside the index, so that the two can be moved together.
fn write_pages(entries: &[Entry], index: &Path) -> Result {
    let name = format!("{}-reports", index.file_stem().unwrap_or_default().display());
    let folder = index.with_file_name(&name);
    fs::create_dir_all(&folder).map_err(cannot("create", &folder))?;
    let mut links = Vec::new();
    for (number, entry) in (1..).zip(entries) {
        let file = format!("{number}.html");
        fs::write(folder.join(&file), report_page(entry))
            .map_err(cannot("write", &folder.join(&file)))?;
        links.push(format!("{name}/{file}"));
    }
    let mut page = Page::new("Runs", "The newest is last. Each folder leads to its report.");
    page.add(listing::table(entries).linked_html(&links));
    Ok(fs::write(index, page.finish()).map_err(cannot("write", index))?)
}

/// A run that has no games to report gets a page with its row.
fn report_page(entry: &Entry) -> String {
    match report::read(&[&entry.folder], &Choices::default()) {
        Ok(report) if entry.kind == Kind::Survey => survey::page(&report.surveys[0]),
        Ok(report) if !report.results.is_empty() => report.page(),
        _ => {
            let mut page = Page::new(&entry.folder.display().to_string(), entry.kind.command());
            page.add(listing::table(std::slice::from_ref(entry)).html());
            page.finish()
        }
    }
}
