//! The two sides of a threshold.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Below,
    Above,
}

impl Side {
    pub fn opposite(self) -> Self {
        if self == Self::Below { Self::Above } else { Self::Below }
    }
}
