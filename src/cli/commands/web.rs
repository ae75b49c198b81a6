//! `darkswitch web`.

use std::path::PathBuf;

use darkswitch::forge::Forge;

use crate::cli::driver::{Args, Command, Context, Failure, Flag, MANY, Output, Result, Role};
use crate::cli::driver::{SourceUse, source};
use crate::lab::output::note;
use crate::lab::store::{FileKind, cannot};
use crate::lab::study::web::{self, Roster};

const OUT: Flag<PathBuf> =
    Flag::path("out", "FILE", "The page to write").role(Role::File(FileKind::Page));

pub const COMMAND: Command = Command {
    name: "web",
    summary: "Write one page that holds the engine, for any browser",
    operands: "[PLAYER...]",
    operand_count: 0..=MANY,
    details: "\
On the page a person can play, flip switches, ask why, run a match and follow the course, offline.
It offers the players that you name, or else all the shipped ones.
Writing it needs Rust's WebAssembly target: rustup target add wasm32-unknown-unknown",
    flags: &[&OUT],
    examples: &[
        "darkswitch web --out darkswitch.html",
        "darkswitch web turochamp mine.toml --out class.html",
    ],
    source: SourceUse::Table,
    run,
};

fn run(args: &Args, context: &mut Context) -> Result<Output> {
    if !args.has(OUT) {
        return Err(Failure::usage("name the page to write, as in --out darkswitch.html"));
    }
    let snapshot = context.snapshot;
    let players = args.operands.iter().map(|word| Ok(context.base(word)?.settings));
    let roster = Roster::new(snapshot.personalities(), players.collect::<Result<_>>()?)?;
    source::announce(snapshot);
    let mut announce = |done, _| {
        if done == 0 {
            note!("Compiling the engine for browsers");
        }
    };
    let request = web::module_request(snapshot.source, &roster);
    let module = Forge::for_web(snapshot.checkout())?.build(&[request], &mut announce)?.remove(0);
    let module = std::fs::read(&module).map_err(cannot("read", &module))?;
    Ok(Output::default().with_page(Some(web::page(&roster, &module))))
}
