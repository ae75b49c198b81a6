//! `darkswitch web`: one page that holds the engine.
//!
//! `module/` is compiled to WebAssembly with the library and a few files of the laboratory. It knows
//! the rules, the settings and the statistics. The scripts of `page/` only ask it, and draw.

mod course;
/// Only the tests compile it for this machine. They leave the engines to the browser's tests.
#[cfg(test)]
#[allow(dead_code)]
mod module;
mod roster;
mod sources;

pub use roster::Roster;
pub use sources::module_request;

use super::explain::page::EXPLORER;
use super::play::LOS_ALAMOS_ADVISER;
use super::reference::group_json;
use crate::lab::output::Json;
use crate::lab::output::html::{self, Assets};
use darkswitch::personality::{Group, TABLE};
use darkswitch::search::ELO_RANGE;

const PAGE: Assets = Assets {
    styles: &[include_str!("page/style.css")],
    scripts: &[
        include_str!("page/module.js"),
        include_str!("page/engine.js"),
        include_str!("page/memory.js"),
        include_str!("page/widgets.js"),
        include_str!("page/mover.js"),
        include_str!("page/play.js"),
        include_str!("page/switches.js"),
        include_str!("page/why.js"),
        include_str!("page/match.js"),
        include_str!("page/course.js"),
        include_str!("page/main.js"),
    ],
};
const WORKER: Assets = Assets {
    styles: &[],
    scripts: &[include_str!("page/module.js"), include_str!("page/worker.js")],
};

/// `module` is what the forge made of the [`module_request`].
pub fn page(roster: &Roster, module: &[u8]) -> String {
    let file = |(path, bytes): &(String, Vec<u8>)| (path.clone(), base64(bytes).into());
    let data = Json::object()
        .with("personalities", roster.json())
        .with("advisers", Json::object().with("8", "flagship").with("6", LOS_ALAMOS_ADVISER))
        .with("levels", Json::array([*ELO_RANGE.start(), *ELO_RANGE.end()]))
        .with("tables", Json::array(TABLE.iter().map(table)))
        .with("lessons", course::json())
        .with("worker", WORKER.joined())
        .with("files", Json::Object(roster.files.iter().map(file).collect()))
        .with("module", base64(module));
    html::application("darkswitch", &data, &[html::BOARD, html::VIEWER, EXPLORER, PAGE])
}

fn table(group: &Group) -> Json {
    let background = Json::array(group.paragraphs().skip(1));
    group_json(group).with("family", group.family).with("background", background)
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let quartet = |chunk: &[u8]| {
        let byte = |place| usize::from(chunk.get(place).copied().unwrap_or(0));
        let bits = byte(0) << 16 | byte(1) << 8 | byte(2);
        let digit = |place: usize| char::from(DIGITS[bits >> (18 - 6 * place) & 63]);
        [0, 1, 2, 3].map(|place| if place <= chunk.len() { digit(place) } else { '=' })
    };
    bytes.chunks(3).flat_map(quartet).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn base64_pads_its_last_bytes() {
        let texts = [&b""[..], b"f", b"fo", b"foo", b"foob", b"\xfb\xff\xfe"].map(super::base64);
        assert_eq!(texts, ["", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "+//+"]);
    }
}
