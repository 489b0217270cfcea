//! The text files of large built-in datasets, which a WebAssembly engine requests from its host on first use.

use std::cell::RefCell;

use crate::message::Message;

/// The key of the error that requests a file. Its argument is the file's name.
pub const PENDING_KEY: &str = "data-file-pending";

thread_local! {
    /// The name and the text of each file that the host has provided.
    static PROVIDED_FILES: RefCell<Vec<(String, &'static str)>> = const { RefCell::new(Vec::new()) };
}

pub struct DataFile {
    pub name: &'static str,
    /// The text, in a build that embeds it.
    pub embedded_text: Option<&'static str>,
}

impl DataFile {
    /// Fails with [`PENDING_KEY`] if the text is neither embedded nor provided yet.
    pub fn read(&self) -> Result<&'static str, Message> {
        let find_provided =
            || PROVIDED_FILES.with_borrow(|files| files.iter().find(|(name, _)| name == self.name).map(|file| file.1));
        self.embedded_text
            .or_else(find_provided)
            .ok_or_else(|| Message { key: PENDING_KEY, ..Message::literal(self.name) })
    }
}

/// Stores a file's text for the lifetime of the thread.
pub fn provide_file(name: String, text: String) {
    PROVIDED_FILES.with_borrow_mut(|files| files.push((name, text.leak())));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_requested_by_name_until_it_is_provided() {
        let file = DataFile { name: "digits", embedded_text: None };
        provide_file("other".into(), "0".into());
        let error = file.read().unwrap_err();
        assert_eq!((error.key, error.as_literal()), (PENDING_KEY, "digits"));
        provide_file("digits".into(), "1 2".into());
        assert_eq!(file.read(), Ok("1 2"));
    }
}
