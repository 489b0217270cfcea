//! The framework that turns a scene and a step into a frame. It names no demo: `bayescope-demos` declares them.

mod color_role;
pub mod conjugate;
pub mod data;
pub mod demo;
pub mod frame;
pub mod interaction;
pub mod interval;
pub mod iterative;
mod link;
pub mod message;
pub mod metadata;
mod panel_input;
pub mod parameter;
mod pin;
pub mod plot;
mod prepared_scene;
pub mod random;
pub mod results;
pub mod round;
mod scene;
mod session;
pub mod typed_array;
mod viewport;

pub use bayescope_schema::{DataKind, DataSchema};
pub use data::dataset::Dataset;
pub use demo::Clock;
pub use frame::{Axis, ClickAction, ColorRole, Frame, Mark, MarkVariant, Panel, PanelKind, Shape, Style};
pub use interaction::{HitTestResult, Pointer};
pub use link::{Language, LinkData, LinkOptions, check_link_compatibility, compute_parameter_ids};
pub use message::{Message, MessageArgument};
pub use metadata::{Control, Group, SceneMetadata, SliderValue, Widget};
pub use parameter::settings::MatrixForm;
pub use results::Results;
pub use session::{Change, Phase, Session};
pub use viewport::Viewport;
