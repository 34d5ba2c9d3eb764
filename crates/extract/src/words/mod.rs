//! What the words on a page mean, in every language at once.

mod phrase;
pub mod term;
mod vocabulary;

pub use phrase::{Label, Phrase, Word};
#[cfg(test)]
pub use vocabulary::LANGUAGES;
pub use vocabulary::{is_unspaced, key, vocabulary};
