//! EPD files. The reader is part of the engine, whose `genfens` takes opening books.

pub use darkswitch::chess::notation::epd::{Record, read};
