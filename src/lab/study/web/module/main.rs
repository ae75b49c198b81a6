//! The root of the WebAssembly module: the folders of its files, and its calls to and from the page.
//! It is no part of the program. `../sources.rs` hands it to the forge, and `../page/module.js` calls it.
#![no_main]

mod lab {
    pub mod games {
        pub mod openings;
        pub mod pgn {
            mod writer;
            pub use darkswitch::chess::notation::pgn::*;
            pub use writer::*;
        }
        pub mod referee {
            mod adjudication;
            pub use adjudication::*;
        }
        pub mod stats;
    }
    pub mod output {
        mod json;
        pub mod steps;
        pub mod text;
        pub use json::Json;
    }
    pub mod study {
        pub mod explain;
        pub mod phrases;
        pub mod web {
            pub mod module;
        }
    }
}

use darkswitch::search::Signals;
use darkswitch::uci::TraceCommand;
use lab::output::Json;
use lab::study::web::module::structure::{AnyFormula, OrNetwork, engine};
use lab::study::web::module::{Host, Service};
use std::cell::RefCell;

include!("evaluator.rs");

// SAFETY: the page only reads the `length` bytes at `text`, and only during the call.
#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn receive(text: *const u8, length: usize);
}

const HOST: Host = Host {
    engine: engine::<ChessEvaluator>,
    trace: |engine, game, arguments, seed| {
        Ok(TraceCommand::parse(arguments, game, seed)?.run(engine, &Signals::default()))
    },
    report: |progress| send("progress", progress),
};

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = RefCell::default();
    static SERVICE: RefCell<Service> = {
        std::panic::set_hook(Box::new(|panic| send("error", panic.to_string().into())));
        RefCell::new(Service::new(HOST))
    };
}

fn send(kind: &str, value: Json) {
    let text = Json::object().with(kind, value).to_string();
    receive(text.as_ptr(), text.len());
}

/// Room for the page to write its next request into.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    REQUEST.set(vec![0; length]);
    REQUEST.with_borrow_mut(|request| request.as_mut_ptr())
}

/// Sends any progress, and then a result or an error.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn answer() {
    match SERVICE.with_borrow_mut(|service| service.answer(&REQUEST.take())) {
        Ok(result) => send("result", result),
        Err(error) => send("error", error.into()),
    }
}
