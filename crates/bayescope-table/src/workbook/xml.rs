//! Streams the events of an XML part.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::Message;
use crate::archive::to_corrupt_error;

/// Calls `visit` with every event. An empty element gives a start and an end event.
pub(super) fn visit_events(xml: &[u8], visit: &mut dyn FnMut(&Event) -> Result<(), Message>) -> Result<(), Message> {
    let mut reader = Reader::from_reader(xml);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    loop {
        match reader.read_event().map_err(to_corrupt_error)? {
            Event::Eof => return Ok(()),
            event => visit(&event)?,
        }
    }
}

/// The unescaped value of the attribute with `local_name`, in any namespace.
pub(super) fn get_attribute(element: &BytesStart, local_name: &str) -> Option<String> {
    let mut attributes = element.attributes();
    let attribute =
        attributes.with_checks(false).flatten().find(|attribute| attribute.key.local_name().as_ref() == local_name)?;
    Some(attribute.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

pub(super) fn get_integer(element: &BytesStart, local_name: &str) -> Option<u32> {
    get_attribute(element, local_name)?.parse().ok()
}
