//! The end of a time slice.

use bayescope_scene::demo::Clock;

#[derive(Clone, Copy)]
pub struct Deadline {
    pub clock: Clock,
    pub time: f64,
}

impl Deadline {
    pub fn has_passed(self) -> bool {
        (self.clock)() > self.time
    }
}
