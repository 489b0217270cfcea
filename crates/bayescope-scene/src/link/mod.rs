//! Scenes as the text after a link's `#`. `docs/links.md` describes the format.

mod bytes;
mod checksum;
mod decode;
mod encode;
mod field;
mod options;
mod version1;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use bytes::{Reader, Writer};
use checksum::compute_checksum;
pub use checksum::compute_fingerprint;
pub use field::{compute_parameter_ids, hash_name};
pub use options::{Language, LinkData, LinkOptions};

use crate::demo::{Demo, DemoGroup, iter_demos};
use crate::message::Message;
use crate::scene::Scene;

const VERSION: u8 = 2;
/// Chat programs strip a trailing `_` or `-` from a URL, so every link ends in a letter.
const TERMINATOR: char = 'z';
/// In characters. Only an exported page approaches it.
const MAX_LINK_LENGTH: usize = 200_000_000;

pub fn encode(scene: &Scene, options: LinkOptions, data: LinkData) -> String {
    let mut writer = Writer(vec![VERSION, scene.demo.link_code]);
    encode::write_scene(&mut writer, scene, options, data);
    let checksum = compute_checksum(&writer.0);
    writer.0.extend(checksum.to_le_bytes());
    let mut link = URL_SAFE_NO_PAD.encode(writer.0);
    link.push(TERMINATOR);
    link
}

/// The scene's settings are not validated until it is prepared.
pub fn decode(link: &str, groups: &'static [DemoGroup]) -> Result<(Scene, LinkOptions), Message> {
    if link.len() > MAX_LINK_LENGTH {
        return Err(Message::numbers("problem.link-too-long", &[MAX_LINK_LENGTH as f64]));
    }
    let damaged_error = || Message::new("problem.link-damaged");
    // WordPress appends `#?secret=…` to an embedded URL.
    let link = link.trim_ascii().as_bytes();
    let link = link.strip_prefix(b"#").unwrap_or(link).split(|byte| b"#?".contains(byte)).next();
    let bytes = link
        .and_then(|link| URL_SAFE_NO_PAD.decode(link.strip_suffix(&[TERMINATOR as u8])?).ok())
        .ok_or_else(damaged_error)?;
    let (body, checksum) = bytes.split_last_chunk().ok_or_else(damaged_error)?;
    if compute_checksum(body) != u32::from_le_bytes(*checksum) {
        return Err(damaged_error());
    }
    let (&[version, code], body) = body.split_first_chunk().ok_or_else(damaged_error)?;
    let newer_error = || Message::new("problem.link-newer");
    let demo = iter_demos(groups).find(|demo| demo.link_code == code).ok_or_else(newer_error)?;
    let fields = match version {
        1 => version1::migrate(Reader(body), demo),
        VERSION => field::read_fields(Reader(body)),
        _ => return Err(newer_error()),
    };
    let fields = fields.ok_or_else(damaged_error)?;
    if !fields.iter().all(|field| field.is_known_to(demo)) {
        return Err(newer_error());
    }
    let (mut scene, options) = decode::build_scene(fields, demo).ok_or_else(damaged_error)?;
    if version == 1 {
        version1::infer_user_set(&mut scene);
    }
    Ok((scene, options))
}

/// Checks that links can store the parameters of `demo`. The tests call it for every demo.
pub fn check_link_compatibility(demo: &Demo) -> Result<(), String> {
    for (index, parameter) in demo.parameters.iter().enumerate() {
        let id = field::compute_parameter_id(parameter.key.0);
        if let Some(other) =
            demo.parameters[..index].iter().find(|other| field::compute_parameter_id(other.key.0) == id)
        {
            return Err(format!("the keys {:?} and {:?} have the same id: rename the newer", other.key, parameter.key));
        }
    }
    if version1::declares_all_parameters(demo) {
        Ok(())
    } else {
        Err("`version1_parameter_ids` has an undeclared parameter".into())
    }
}
