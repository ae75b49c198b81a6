//! `darkswitch runs`.

use std::path::Path;
use std::slice;

use darkswitch::personality::Fingerprint;

use super::report;
use crate::cli::driver::{
    Args, Command, Context, FORMS, HTML, Jobs, MANY, Output, RUNS, Result, SourceUse,
};
use crate::lab::experiments::listing::{self, Entry};
use crate::lab::experiments::report::Choices;
use crate::lab::output::{Document, Form, Json};
use crate::lab::store::{self, FileKind, OutputFile, origin};

pub const COMMAND: Command = Command {
    name: "runs",
    summary: "List every run with its result",
    operands: "[DIR...]",
    operand_count: 0..=MANY,
    details: "Lists the runs of every kind in these folders, or in runs/, the newest last.",
    flags: &[&HTML.help("Also write a page that links to a report of each run"), &FORMS],
    examples: &["darkswitch runs", "darkswitch runs runs/night --html night.html"],
    source: SourceUse::None,
    run,
};

fn run(args: &Args, _: &mut Context) -> Result<Output> {
    let mut roots: Vec<&Path> = args.operands.iter().map(Path::new).collect();
    roots.extend(Some(Path::new(RUNS)).filter(|usual| args.operands.is_empty() && usual.is_dir()));
    let entries = listing::find(&roots, Jobs::default().count())?;
    let links = args.get(HTML)?.map(|index| write_reports(&entries, &index)).transpose()?;
    let table = listing::table(&entries);
    let mut document =
        Document::titled("Runs", "The newest is last. Each folder leads to its report.");
    if entries.is_empty() {
        document.csv_table(table).sentence("There are no runs here.");
    } else {
        let linked = listing::page_table(&entries, &links.unwrap_or_default());
        document.only(&[Form::Text, Form::Markdown], |prose| _ = prose.main_table(table));
        document.only(&[Form::Html], |page| _ = page.table(linked));
    }
    Ok(Output::new(
        document,
        Json::document(1).with("runs", Json::array(entries.iter().map(Entry::json))),
    ))
}

/// Returns the link to each report. They go into a folder beside the index, so that the two can be
/// moved together.
fn write_reports(entries: &[Entry], index: &Path) -> Result<Vec<String>> {
    let name = format!("{}-reports", index.file_stem().unwrap_or_default().display());
    let folder = index.with_file_name(&name);
    let links =
        Vec::from_iter(entries.iter().map(|it| format!("{name}/{}", page_name(&it.folder))));
    let claim =
        |link| OutputFile::claim(&index.with_file_name(link), FileKind::Page, Some(&folder));
    let files = links.iter().map(claim).collect::<std::result::Result<Vec<_>, _>>()?;
    for (file, entry) in files.iter().zip(entries) {
        let back = format!("../{}", index.file_name().unwrap_or_default().display());
        file.write(
            document(entry).leading_back("← All runs", &back).render(Form::Html).as_bytes(),
        )?;
    }
    Ok(links)
}

/// It follows from the run's path alone, so that a bookmark keeps its meaning as other runs come and go.
fn page_name(folder: &Path) -> String {
    let parts = folder.iter().filter(|part| *part != ".").map(|part| part.as_encoded_bytes());
    let hash = parts.fold(Fingerprint::EMPTY, Fingerprint::with).to_string();
    let name = store::file_name(&folder.file_name().unwrap_or_default().to_string_lossy());
    format!("{name}-{}.html", &hash[8..])
}

/// A run that has no games to report gets a page with its row.
fn document(entry: &Entry) -> Document {
    let report = report::output(&[&entry.folder], &Choices::default());
    report.ok().map(|report| report.document).filter(Document::has_title).unwrap_or_else(|| {
        let mut document =
            Document::titled(&entry.folder.display().to_string(), entry.kind.command);
        document.table(listing::page_table(slice::from_ref(entry), &[]));
        origin::unfinished(&entry.folder).into_iter().for_each(|it| _ = document.warning(it));
        document
    })
}
