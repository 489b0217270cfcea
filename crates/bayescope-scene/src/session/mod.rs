//! One figure's mutable state: its scene, history and gesture, and the frames, results and links derived from them.

mod brush;
mod changes;
mod controls;
mod exercise;
mod gesture;
mod history;
mod named_parameters;
mod pointer;
mod question;
mod row_results;
mod slider_ranges;
mod summary;
mod transitions;

use bayescope_schema::DataKind;
use gesture::Gesture;
use history::History;
pub use named_parameters::{Assignment, NamedParameter};
use slider_ranges::SliderRanges;

use crate::data::file;
use crate::demo::{Clock, DemoGroup, iter_demos};
use crate::frame::Frame;
use crate::link::{self, Language, LinkData, LinkOptions};
use crate::message::Message;
use crate::parameter::key::CATEGORY_COUNT;
use crate::plot::RenderContext;
use crate::prepared_scene::{PreparedScene, Quality};
use crate::prior_search::PriorSearch;
use crate::results::{ResultValue, Results};
use crate::scene::Scene;
use crate::viewport::Viewport;

/// The step that the timeline should move to, if any. After an error the scene is unchanged.
pub type Change = Result<Option<u32>, Message>;

/// Whether a change is complete. Changes in progress, and the finished one after them, are one step of the history.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Finished,
    InProgress,
}

/// Converts JavaScript's `sliding` argument.
impl From<bool> for Phase {
    fn from(sliding: bool) -> Self {
        if sliding { Self::InProgress } else { Self::Finished }
    }
}

/// Where to move the timeline.
#[derive(Clone, Copy)]
enum SeekTarget {
    /// This step, or the last one if the timeline is shorter.
    Step(u32),
    End,
}

pub struct Session {
    prepared: PreparedScene,
    history: History,
    slider_ranges: SliderRanges,
    gesture: Option<Gesture>,
    /// The time and the frame last drawn, which the pointer refers to.
    t: f64,
    frame: Frame,
    link_options: LinkOptions,
    search: PriorSearch,
    clock: Clock,
}

impl Session {
    /// Opens a demo's default scene.
    pub fn open(groups: &'static [DemoGroup], id: &str, clock: Clock) -> Result<Self, Message> {
        let demo = iter_demos(groups).find(|demo| demo.id == id);
        let demo = demo.ok_or_else(|| Message::new("problem.unknown-demo").with_argument(Message::literal(id)))?;
        let mut session = Self::new(Scene::new(demo), LinkOptions::default(), clock)?;
        session.link_options.step = session.prepared.animation.initial_step();
        Ok(session)
    }

    /// Opens the part of a share link after `#`.
    pub fn from_link(groups: &'static [DemoGroup], link: &str, clock: Clock) -> Result<Self, Message> {
        let (scene, link_options) = link::decode(link, groups)?;
        Self::new(scene, link_options, clock).map_err(|cause| {
            if cause.key == file::PENDING_KEY {
                cause
            } else {
                Message::new("problem.link-impossible").with_argument(cause)
            }
        })
    }

    fn new(scene: Scene, link_options: LinkOptions, clock: Clock) -> Result<Self, Message> {
        let prepared = PreparedScene::new(scene, None, Quality::Final)?;
        Ok(Self {
            slider_ranges: SliderRanges::new(&prepared),
            prepared,
            history: History::default(),
            gesture: None,
            t: 0.0,
            frame: Frame::default(),
            link_options,
            search: PriorSearch::Blocking,
            clock,
        })
    }

    pub fn link_options(&self) -> LinkOptions {
        LinkOptions { step: self.link_options.step.min(self.step_count()), ..self.link_options }
    }

    /// The part of a share link after `#`.
    pub fn link(&self, step: u32, language: Language, data: LinkData) -> String {
        // While the data are missing the timeline is empty, so the link keeps the step that it was opened with.
        let step = if self.is_missing_data() { self.link_options.step } else { step };
        link::encode(&self.prepared.scene, LinkOptions { step, language }, data)
    }

    pub fn step_count(&self) -> u32 {
        self.prepared.animation.step_count()
    }

    /// Computes toward `t` for about `milliseconds`, and returns the completed fraction.
    pub fn compute_toward(&mut self, t: f64, milliseconds: f64) -> f64 {
        let t = self.clamp_time(t);
        self.prepared.animation.compute_until(t, self.clock, (self.clock)() + milliseconds)
    }

    /// From now on, a change that has to search for a prior only begins the search, and fails with the key
    /// `search-pending`. Repeat that change, before any other, once [`Self::advance_search`] has returned `true`.
    pub fn slice_searches(&mut self) {
        self.search = PriorSearch::Idle;
    }

    /// Searches for about `milliseconds`, and returns whether the search has finished.
    pub fn advance_search(&mut self, milliseconds: f64) -> bool {
        let deadline = (self.clock)() + milliseconds;
        while !self.search.advance() {
            if (self.clock)() >= deadline {
                return false;
            }
        }
        true
    }

    /// The frame at `t`. If drawing fails, as on overflow, it is the previous frame with the error as its status.
    pub fn frame(&mut self, t: f64, viewport: &Viewport) -> &Frame {
        if let Err(error) = self.try_frame(t, viewport) {
            self.frame.status = error;
        }
        &self.frame
    }

    /// Like [`Self::frame`], but a failure to draw is an error.
    pub fn try_frame(&mut self, t: f64, viewport: &Viewport) -> Result<&Frame, Message> {
        let t = self.finish_computing(t);
        self.draw_frame(t, viewport)
    }

    /// A frame with the results so far, if the computation toward `t` has reached a new stage.
    pub fn draw_interim_frame(&mut self, t: f64, viewport: &Viewport) -> Option<&Frame> {
        if !self.prepared.animation.advance_interim_stage() {
            return None;
        }
        self.draw_frame(self.clamp_time(t), viewport).ok()
    }

    fn draw_frame(&mut self, t: f64, viewport: &Viewport) -> Result<&Frame, Message> {
        self.t = t;
        let frozen_domains = self.gesture.as_ref().map_or(&[][..], |gesture| &gesture.frozen_domains);
        self.frame = self.prepared.animation.draw(self.t, &RenderContext { viewport, frozen_domains })?;
        self.prepared.scene.exercise.filter_frame(&mut self.frame);
        Ok(&self.frame)
    }

    /// The animation's results, with the names of the columns of `data` and of the values 0, 1, … of categorical data.
    pub fn results(&mut self, step: u32) -> Result<Results, Message> {
        let step = self.finish_computing(step.into()) as u32;
        let mut results = self.prepared.animation.results(step)?;
        results.0.insert(0, ("columnNames", ResultValue::Messages(self.column_names())));
        results.0.insert(1, ("categoryNames", ResultValue::Messages(self.category_names())));
        Ok(results)
    }

    fn column_names(&self) -> Vec<Message> {
        self.prepared.animation.column_names().unwrap_or_else(|| self.prepared.data.names.clone())
    }

    fn category_names(&self) -> Vec<Message> {
        let list_names = || (0..self.category_count()).map(|index| self.prepared.data.category_name(index)).collect();
        self.prepared.animation.category_names().unwrap_or_else(list_names)
    }

    /// The number of values that an observation can take, or 0 if the data are not categorical.
    fn category_count(&self) -> usize {
        match self.data_kind() {
            DataKind::Binary => 2,
            DataKind::Category => self.prepared.scene.settings.integer(CATEGORY_COUNT),
            DataKind::Count | DataKind::Real => 0,
        }
    }

    fn data_kind(&self) -> DataKind {
        self.prepared.scene.data_config().map_or(DataKind::Real, |config| config.schema.kind)
    }

    fn is_missing_data(&self) -> bool {
        self.prepared.scene.source.is_missing()
    }

    /// Computes everything that `t` needs, and returns `t` clamped to the timeline.
    fn finish_computing(&mut self, t: f64) -> f64 {
        while self.compute_toward(t, f64::INFINITY) < 1.0 {}
        self.clamp_time(t)
    }

    fn clamp_time(&self, t: f64) -> f64 {
        if t > 0.0 { t.min(self.step_count().into()) } else { 0.0 }
    }
}
