//! What a command returns, and how it reaches the terminal and the files that were asked for.

use std::path::{Path, PathBuf};

use super::flag::{Group, Role};
use super::{Args, Context, Failure, Flag, OUT, Result};
use crate::lab::games::process::UciLog;
use crate::lab::output::{Document, Form, Json, note, out};
use crate::lab::store::{self, FileKind, OutputFile};

pub const JSON: Flag<()> =
    Flag::switch("json", "Print one JSON document instead").role(Role::Display);
pub const MARKDOWN: Flag<()> =
    Flag::switch("markdown", "Print Markdown instead").role(Role::Display).excludes(&["json"]);
pub const CSV: Flag<()> = Flag::switch("csv", "Print the main table as CSV instead")
    .role(Role::Display)
    .excludes(&["json", "markdown"]);
/// For every command with a table.
pub const FORMS: Group = &[&MARKDOWN, &CSV, &JSON];
pub const HTML: Flag<PathBuf> = Flag::path("html", "FILE", "Also write one self-contained page")
    .role(Role::File(FileKind::Page));
pub const SVG: Flag<PathBuf> =
    Flag::path("svg", "FILE", "Also write the sorted plot").role(Role::File(FileKind::Plot));
pub const LOG: Flag<PathBuf> =
    Flag::path("log", "FILE", "Add all that is said to engines, and by them, to this file")
        .role(Role::File(FileKind::Log));

/// A command's results. The default has none, for a command that prints as it goes.
#[derive(Default)]
pub struct Output {
    pub document: Document,
    pub json: Option<Json>,
    /// For `--html`, where the page is more than the document.
    pub page: Option<String>,
    /// For `--svg`.
    pub plot: Option<String>,
    /// The games so far, for the message of an interrupted run.
    pub(super) games: Option<u64>,
    /// Whether the run has more to do, though nothing went wrong.
    pub is_partial: bool,
    /// Why the command fails once the results are shown.
    failure: Option<String>,
}

impl Output {
    pub fn new(document: impl Into<Document>, json: Json) -> Self {
        Self { document: document.into(), json: Some(json), ..Self::default() }
    }

    pub fn with_page(self, page: Option<String>) -> Self {
        Self { page, ..self }
    }

    pub fn with_plot(self, plot: String) -> Self {
        Self { plot: Some(plot), ..self }
    }

    pub fn after_games(self, games: u64) -> Self {
        Self { games: Some(games), ..self }
    }

    pub fn partial(self) -> Self {
        Self { is_partial: true, ..self }
    }

    pub fn failing(self, failure: impl Into<Option<String>>) -> Self {
        Self { failure: failure.into(), ..self }
    }

    pub(super) fn is_whole(&self) -> bool {
        !self.is_partial && self.failure.is_none()
    }

    /// Prints the results in the form that `args` ask for, and writes them to `files`.
    pub fn show(self, args: &Args, files: &[OutputFile]) -> Result {
        let form = form(args);
        let text = match &self.json {
            Some(json) if args.has(JSON) => format!("{json:#}"),
            _ => self.document.render(form),
        };
        if !text.is_empty() {
            out!("{text}");
        }
        if form == Form::Csv {
            self.document.warnings().for_each(|warning| note!("warning: {warning}"));
        }
        for file in files {
            let own_page = || self.json.is_some().then(|| self.document.render(Form::Html));
            let text = match file.kind() {
                FileKind::Page => self.page.clone().or_else(own_page),
                FileKind::Plot => self.plot.clone(),
                FileKind::Engine | FileKind::Games | FileKind::Log => None,
            };
            if let Some(text) = text {
                file.write(text.as_bytes())?;
                note!("Wrote {}", file.path().display());
            }
        }
        self.failure.map_or(Ok(()), |failure| Err(failure.into()))
    }
}

fn form(args: &Args) -> Form {
    let forms = [(args.has(MARKDOWN), Form::Markdown), (args.has(CSV), Form::Csv)];
    forms.into_iter().find(|&(is_given, _)| is_given).map_or(Form::Text, |(_, form)| form)
}

/// Runs a command, once it is certain that its files can be written and will destroy nothing.
pub fn execute(args: &Args, context: &mut Context) -> Result {
    let run_folder = args
        .get(OUT)?
        .filter(|_| args.command.flag("out").is_some_and(|out| out.role == Role::Display));
    let mut files: Vec<OutputFile> = Vec::new();
    for (flag, text) in args.given() {
        let Role::File(kind) = flag.role else { continue };
        let path = Path::new(text);
        let is_same = |other: &Path| store::is_same_file(path, other);
        if args.operands.iter().map(Path::new).any(is_same) {
            return Err(format!("--{} would replace the input {text}", flag.name).into());
        } else if files.iter().map(OutputFile::path).any(is_same) {
            return Err(Failure::usage(format!("{text} is named for two outputs")));
        }
        kind.check_name(path, run_folder.as_deref())
            .map_err(|why| Failure::usage(format!("--{} {text}: {why}", flag.name)))?;
        let file = OutputFile::claim(path, kind, run_folder.as_deref())?;
        files.push(file);
    }
    let log = files.iter().find(|file| file.kind() == FileKind::Log);
    context.log = log.map(OutputFile::append).transpose()?.map(UciLog::new);
    (args.command.run)(args, context)?.show(args, &files)
}
