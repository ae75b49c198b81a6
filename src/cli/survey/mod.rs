//! `darkswitch survey`.

mod follow_up;
mod request;

use std::path::{Path, PathBuf};

use darkswitch::forge;

use super::args::Format;
use super::r#match::{ALPHA, BETA, BOOK, SEED, SPRT_MODEL};
use super::{Args, Command, Flag, Progress, Result, ablate, build, note, origin, out, progress};
use crate::lab::experiments::survey::speeds::{self, SPEEDS_FILE};
use crate::lab::experiments::survey::{self, Findings, Plan, Survey};
use crate::lab::games::player::{BuildOptions, Player};
use crate::lab::games::pool::Entrant;
use crate::lab::games::process::{CHESS960, interrupt};
use crate::lab::games::referee::Limits;
use crate::lab::store::cannot;
use request::Request;

/// What `--prepare` calls the live twin in its folder.
const TWIN_FILE: &str = if cfg!(windows) { "twin.exe" } else { "twin" };

pub(super) const SVG: Flag = Flag::value("svg", "FILE", "Also write a survey's sorted plot");

pub static COMMAND: Command = Command {
    name: "survey",
    summary: "Measure the Elo of many changes from one pool of games",
    operands: "PLAYER",
    operand_count: 1..=1,
    details: "In each pair of games, both sides differ from the player in many switches at once, and a\n\
              regression gives the Elo of each change alone. Each switch is charged for its speed, which is\n\
              measured first on compiled variants. The same command resumes, and a larger --games or a\n\
              smaller --error goes on. docs/surveys.md explains the method.",
    flags: &[
        ablate::CHANGES,
        ablate::ONLY,
        Flag::repeated("vary", "KEY=A,B,C", "A row for each of these values"),
        Flag::repeated("pair", "ROW,ROW", "Also measure how these two rows interact"),
        Flag::value(
            "nodes",
            "N,...",
            "Nodes a move; several give each row's worth by depth (default: 5000)",
        ),
        Flag::value("games", "N", "Stop after this many games in all (default: 100 a row)"),
        Flag::value(
            "error",
            "ELO",
            "Stop when each row is known this well, or to a third of its size",
        ),
        Flag::switch("ignore-speed", "Play at equal nodes, and compile no variant"),
        BOOK,
        SEED,
        Flag::value(
            "confirm",
            "N|ROW,...",
            "Play the N most surprising rows, or these, as direct matches",
        ),
        Flag::switch("direct", "Play what the live twin cannot vary as direct matches"),
        Flag::value("direct-games", "N", "The games of each direct match (default: 1000)"),
        Flag::value(
            "tc",
            "CLOCK",
            "For --direct, the clock on which its switches are tried (default: 2+0.02)",
        ),
        Flag::switch(
            "improve",
            "Write improved.toml with the changes that gain, and test it by SPRT",
        ),
        Flag::value("sprt", "ELO0,ELO1", "The bounds of that test (default: 0,20)"),
        SPRT_MODEL,
        ALPHA,
        BETA,
        Flag::value("jobs", "N", "Games played at once (default: one for each processor)"),
        Flag::value("shard", "I/N", "Play only part I of N, for `report` to merge"),
        Flag::switch(
            "prepare",
            "Only put the live twin and the speeds into the folder, for --from",
        ),
        Flag::value(
            "from",
            "DIR",
            "Take the twin and the speeds from a prepared folder; needs no Rust",
        ),
        build::CPU,
        Flag::value("out", "DIR", "The run folder (default: one under runs/)"),
        Flag::value("html", "FILE", "Also write one self-contained page with plots"),
        SVG,
        Flag::MARKDOWN,
        Flag::JSON,
    ],
    examples: &[
        "darkswitch survey darkthought --changes off --nodes 2000 --games 2000 --ignore-speed",
        "darkswitch survey flagship --nodes 3000,20000 --error 10 --confirm 3 --html survey.html",
        "darkswitch survey darkthought --vary null_move.reduction=1,3,4 --only killers,history --pair killers,null_move.reduction=3",
        "darkswitch survey mine.toml --changes step --games 20000 --improve",
    ],
    run,
};

fn run(args: &Args) -> Result {
    let format = args.format()?;
    let (request, survey) = Request::read(args)?;
    let folder = survey.folder.path();
    note!("The survey is kept in {}", folder.display());
    origin::record_base(args, folder, &request.base.settings)?;
    let twin = equip(args, &request, &survey)?;
    if args.has("prepare") {
        forge::install(&twin, &folder.join(TWIN_FILE))?;
        out!("Prepared {0}. Add --from {0} to the command for each shard.", folder.display());
        return Ok(());
    }
    interrupt::catch();
    play(&request, &survey, twin)?;
    let mut findings = Findings::read(&[folder])?;
    if !interrupt::requested() && follow_up::play_direct(&request, &findings, &survey.folder)? {
        findings = Findings::read(&[folder])?;
    }
    let improves = args.has("improve") && !interrupt::requested();
    let improvement = improves.then(|| follow_up::improve(&request, &findings, &survey.folder));
    let improvement = improvement.transpose()?;
    match format {
        Format::Json => {
            let json = survey::json(&findings).with("folder", folder.display().to_string());
            out!("{:#}", json.with("improvement", improvement.map(|it| it.json())));
        }
        Format::Tables(markup) => {
            out!("{}", survey::render(&findings, markup));
            improvement.iter().for_each(|it| out!("\n{}", it.render(markup)));
        }
    }
    write_pages(args, &findings)?;
    if interrupt::requested() {
        let games = findings.games;
        return Err(format!("interrupted after {games} games; the same command resumes").into());
    }
    origin::finish(folder)
}

/// For a command that declares `--html` and [`SVG`].
pub(super) fn write_pages(args: &Args, findings: &Findings) -> Result {
    for (flag, draw) in [("html", survey::page as fn(&Findings) -> String), ("svg", survey::plot)] {
        if let Some(file) = args.path(flag) {
            std::fs::write(file, draw(findings)).map_err(cannot("write", file))?;
            note!("Wrote {}", file.display());
        }
    }
    Ok(())
}

/// Sees that the folder has every speed, and returns the live twin.
fn equip(args: &Args, request: &Request, survey: &Survey) -> Result<PathBuf> {
    if let Some(prepared) = args.path("from") {
        return take_prepared(prepared, survey);
    }
    let base = Player::from_settings(request.base.settings.clone());
    let live = BuildOptions { live: true, ..request.build.clone() };
    let twin = build::engines(std::slice::from_ref(&base), &live)?.remove(0);
    let known = speeds::read(survey.folder.path())?.0;
    let contender = |row: usize| {
        let settings = request.variants[row].clone()?.settings;
        Some((survey.plan.rows[row].name.clone(), Player::from_settings(settings)))
    };
    let (names, variants): (Vec<String>, Vec<Player>) =
        survey.plan.untimed(&known).filter_map(contender).unzip();
    if !variants.is_empty() {
        note!("Timing {} compiled variants; --ignore-speed would skip this", variants.len());
        let mut binaries = build::engines(&[vec![base], variants].concat(), &request.build)?;
        let base = binaries.remove(0);
        let mut bar = Progress::new("variants", names.len() as u64);
        let variants: Vec<_> = names.into_iter().zip(binaries).collect();
        let (nodes, progress) =
            (survey.nodes_expected(request.goal), |done| bar.update(done as u64, ""));
        speeds::measure(&survey.folder, &base, &variants, nodes, progress)?;
    }
    Ok(twin)
}

fn take_prepared(prepared: &Path, survey: &Survey) -> Result<PathBuf> {
    let (name, twin) = (prepared.display(), prepared.join(TWIN_FILE));
    if let Some(what) = survey.plan.mismatch(&Plan::read(prepared)?) {
        return Err(format!("{name} was prepared for another survey: they differ in {what}").into());
    } else if !twin.is_file() {
        return Err(format!("{name} has no live twin; make it with --prepare").into());
    }
    if survey.plan.charges_speed {
        let path = prepared.join(SPEEDS_FILE);
        survey.folder.save(SPEEDS_FILE, &std::fs::read(&path).map_err(cannot("read", &path))?)?;
    }
    Ok(std::path::absolute(&twin).map_err(cannot("find", &twin))?)
}

fn play(request: &Request, survey: &Survey, twin: PathBuf) -> Result {
    let Request { goal, jobs, .. } = *request;
    let (done, expected) = (survey.games_played()?, survey.games_expected(goal));
    if done > 0 {
        note!("Resuming after {done} games");
    }
    if done < expected {
        let time = survey.time_per_game(&twin)?.mul_f64((expected - done) as f64 / jobs as f64);
        let (rows, left) = (survey.plan.played().len(), expected - done);
        let roughly = if goal.error.is_some() { "roughly " } else { "" };
        let time = progress::duration(time);
        note!("{rows} rows; {roughly}{left} games to play, which will take about {time}");
    }
    let base = Player::from_settings(request.base.settings.clone());
    let mut twin = Entrant::new(&base, twin, Limits::default())?;
    if survey.openings.is_chess960() {
        twin.set_option(CHESS960, "true");
    }
    let mut bar = Progress::new("games", goal.error.is_none().then_some(expected)).resumed_at(done);
    Ok(survey.play(twin, goal, jobs, |games, status, warnings| {
        warnings.iter().for_each(|warning| bar.note(&format!("warning: {warning}")));
        bar.update(games, status);
    })?)
}
