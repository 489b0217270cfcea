//! The parameter keys and limits of `lda`.

bayescope_scene::parameter_keys! {
    CORPUS = "corpus",
    COUNT_EDITOR = "counts",
    DOCUMENT_LENGTH = "length",
    FIRST_DOCUMENT = "document",
    TRUE_ALPHA = "true-alpha",
}

/// The number of colors in the palette.
pub const MAX_TOPIC_COUNT: usize = 32;
