//! The options with which a link is written.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Language {
    /// The page's language applies.
    #[default]
    Unset,
    English,
    Japanese,
}

impl Language {
    pub(super) const ALL: [Self; 3] = [Self::Unset, Self::English, Self::Japanese];

    pub fn code(self) -> Option<&'static str> {
        [None, Some("en"), Some("ja")][self as usize]
    }

    pub fn from_code(code: &str) -> Self {
        Self::ALL.into_iter().find(|language| language.code() == Some(code)).unwrap_or_default()
    }
}

/// What a link stores in addition to its scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LinkOptions {
    pub step: u32,
    pub language: Language,
}

/// Whether a link holds the user's data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LinkData {
    /// It holds the data, except the rows that were erased or moved.
    Include,
    /// It holds only the data's fingerprint and a hash of each column's name.
    Omit,
}

/// Converts JavaScript's `withData` argument.
impl From<bool> for LinkData {
    fn from(with_data: bool) -> Self {
        if with_data { Self::Include } else { Self::Omit }
    }
}
