//! Links restore their scene, and a corrupted link never opens as a different scene.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use bayescope::Rng;
use bayescope_scene::{Dataset, Language, LinkData, LinkOptions, Session, Viewport};

use crate::support::{
    INPUTS, check_text, create_link, create_pointer, decode_link_bytes, draw_and_check, erase_last_point, get_results,
    link_contains_number, list_tested_demos, load_columns, make_columns, open_demo, open_link, open_presets, read_csv,
    set_parameter,
};

/// Version 1 links to `gaussian` on the scores below, with the posterior of all five pinned and the last one erased.
const VERSION_1_WITH_DATA: &str = "AQYABAIBBXNjb3JlAAWQE9AUgBLAFvKNJAGR_QEBMQEwAZCqAgGwCQEyAcAlAdACAQABAAABBAYBkf0BATEBMAGQqgIBsAkBMgHAJQHQAgEAAQAAAA6CzHYz";
const VERSION_1_WITHOUT_DATA: &str =
    "AQYABAMB75TPxQsBkf0BATEBMAGQqgIBsAkBMgHAJQHQAgEAAQAAAQQGAZH9AQExATABkKoCAbAJATIBwCUB0AIBAAEAAABUiOi8z";

/// 51, 55, 48, 60 and 123.25.
fn read_scores() -> Vec<f64> {
    read_csv(INPUTS, "erased-point.csv").remove(0)
}

fn get_error_key(link: &str) -> Option<&'static str> {
    Session::from_link(bayescope_demos::registry::ALL, link, || 0.0).err().map(|error| error.key)
}

/// Applies `change` to the link's bytes, and recomputes its checksum.
fn rewrite_link(link: &str, change: impl FnOnce(&mut Vec<u8>)) -> String {
    let mut bytes = decode_link_bytes(link);
    bytes.truncate(bytes.len() - 4);
    change(&mut bytes);
    bytes.extend(crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&bytes).to_le_bytes());
    URL_SAFE_NO_PAD.encode(bytes) + "z"
}

#[test]
fn presets_have_short_links_that_restore_them() {
    for (name, mut session) in list_tested_demos().flat_map(open_presets) {
        let step = session.step_count();
        let link = session.link(step, Language::Japanese, LinkData::Include);
        assert!(link.len() < 200, "{name} takes {} characters", link.len());
        let mut reopened = open_link(&link);
        assert_eq!(reopened.link_options(), LinkOptions { step, language: Language::Japanese });
        assert_eq!(reopened.metadata().preset, session.metadata().preset, "{name}");
        assert!(get_results(&mut reopened, step.min(9)) == get_results(&mut session, step.min(9)), "{name}");
    }
}

#[test]
fn a_truncated_or_altered_link_is_reported_as_damaged() {
    let link = create_link(&open_demo("mv-gaussian-mean"));
    for index in 0..link.len() {
        let replacement = if &link[index..=index] == "A" { "B" } else { "A" };
        for corrupted in [link[..index].to_owned(), [&link[..index], replacement, &link[index + 1..]].concat()] {
            assert_eq!(get_error_key(&corrupted), Some("problem.link-damaged"), "{corrupted}");
        }
    }
}

#[test]
fn a_later_version_or_demo_is_reported_as_newer() {
    let link = create_link(&open_demo("mv-gaussian-mean"));
    assert_eq!(get_error_key(&rewrite_link(&link, |bytes| bytes[0] += 1)), Some("problem.link-newer"));
    assert_eq!(get_error_key(&rewrite_link(&link, |bytes| bytes[1] = 99)), Some("problem.link-newer"));
}

#[test]
fn prefixes_and_suffixes_added_by_hosts_are_ignored() {
    let original = create_link(&open_demo("mv-gaussian-mean"));
    for decorated in [format!("#{original}"), format!("{original}#?secret=Ab3"), format!(" {original}?secret=Ab3\n")] {
        assert_eq!(create_link(&open_link(&decorated)), original);
    }
}

#[test]
fn mutated_bytes_with_a_valid_checksum_are_rejected_or_drawn() {
    for demo in list_tested_demos() {
        let mut session = open_demo(demo);
        let mut rng = Rng::new(1, 0, 0);
        let mut open_mutated = |link: &str| {
            let mutated = rewrite_link(link, |bytes| {
                let index = 2 + rng.bits() as usize % (bytes.len() - 2);
                bytes[index] = rng.bits() as u8;
            });
            Session::from_link(bayescope_demos::registry::ALL, &mutated, || 0.0).ok().map(|session| (session, mutated))
        };
        let original = create_link(&session);
        for (mut session, mutated) in (0..60).filter_map(|_| open_mutated(&original)) {
            draw_and_check(&mut session, 1.0, &mutated);
        }
        // One altered byte can make a pin's parameters overflow, which must result in a status message.
        session.set_pin(Some(3)).unwrap();
        let pinned = create_link(&session);
        for (mut session, mutated) in (0..40).filter_map(|_| open_mutated(&pinned)) {
            check_text(demo, &session.frame(1.0, &Viewport::default()).status, &mutated);
        }
    }
}

#[test]
fn loaded_data_are_included_only_on_request_and_round_trip_exactly() {
    let columns = vec![vec![0.1 + 0.2, -1e-40, 3.0], vec![1e9 + 0.5, 2.0, 1.0 / 3.0]];
    let dataset = Dataset::with_literal_names(&["身長 <b>".into(), "w".into()], &[], columns.clone());
    let mut session = open_demo("mv-gaussian-mean");
    session.load(&dataset).unwrap();
    set_parameter(&mut session, "prior-mean", &[1.0, 2.0]);

    let mut shared = open_link(&create_link(&session));
    assert_eq!(get_results(&mut shared, 3)["data"], serde_json::json!(columns));
    assert_eq!(shared.metadata().names, dataset.names);

    let mut without_data = open_link(&session.link(2, Language::Unset, LinkData::Omit));
    assert_eq!((without_data.metadata().source, without_data.step_count()), ("missing", 0));
    assert_eq!(without_data.load(&dataset), Ok(Some(2)));
    assert_eq!(create_link(&without_data), create_link(&session));
}

#[test]
fn a_field_from_a_later_release_is_reported_as_newer() {
    // The ids 63 and 64: one that is reserved for the scene, and one of a parameter that the demo lacks.
    for id in [63_u16, 64] {
        let extended = rewrite_link(&create_link(&open_demo("poisson")), |bytes| {
            bytes.extend((id << 3).to_le_bytes());
            bytes.push(0);
        });
        assert_eq!(get_error_key(&extended), Some("problem.link-newer"), "id {id}");
    }
}

#[test]
fn fields_may_come_in_any_order_and_absent_ones_take_their_fixed_values() {
    // Encoded directly from docs/links.md: n = 7, true-mean = 1, prior-b = 3 and prior-a = 2, with no other field.
    let hash =
        |key: &str| key.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let written = rewrite_link(&create_link(&open_demo("bernoulli")), |bytes| {
        bytes.truncate(2);
        for (key, number) in
            [("n", &[0xd0, 0x02][..]), ("true-mean", &[48]), ("prior-b", &[0x90, 0x01]), ("prior-a", &[96])]
        {
            bytes.extend((((64 + hash(key) % 8128) << 3) as u16).to_le_bytes());
            bytes.extend(number);
        }
    });
    let mut session = open_link(&written);
    assert_eq!(get_results(&mut session, 7)["posterior"], serde_json::json!({ "family": "beta", "a": 9.0, "b": 3.0 }));
    let seed = session.metadata().controls.into_iter().find(|control| control.key == "seed").unwrap();
    assert_eq!(seed.entries[0].value, 1.0);
}

#[test]
fn an_erased_point_is_not_in_the_link_with_or_without_a_pin() {
    for pinned_step in [None, Some(5)] {
        let mut session = open_demo("gaussian");
        load_columns(&mut session, &[read_scores()]);
        session.set_pin(pinned_step).unwrap();
        assert!(link_contains_number(&create_link(&session), 123.25));
        erase_last_point(&mut session);
        assert!(!link_contains_number(&create_link(&session), 123.25));
        assert_eq!(
            get_results(&mut open_link(&create_link(&session)), 4)["data"],
            serde_json::json!([[51.0, 55.0, 48.0, 60.0]])
        );
    }
    assert!(link_contains_number(VERSION_1_WITH_DATA, 123.25));
    assert!(!link_contains_number(&create_link(&open_link(VERSION_1_WITH_DATA)), 123.25));
}

#[test]
fn the_original_value_of_a_moved_point_is_not_in_the_link() {
    let mut session = open_demo("gaussian");
    load_columns(&mut session, &[read_scores()]);
    let panel = &session.frame(5.0, &Viewport::default()).panels[0];
    let id = panel.id;
    let handle_count = panel.handles.len();
    let [x, y] = session.focus_target(id, handle_count as i32).unwrap();
    session.press(&create_pointer(id, [x, y])).unwrap();
    session.drag([70.0, y]).unwrap();
    session.release().unwrap();
    assert_eq!((x, &get_results(&mut session, 5)["data"][0][4]), (123.25, &serde_json::json!(70.0)));
    assert!(!link_contains_number(&create_link(&session), 123.25));
    assert_eq!(get_results(&mut open_link(&create_link(&session)), 5), get_results(&mut session, 5));
}

#[test]
fn a_link_without_data_finds_its_columns_and_restores_its_edits() {
    let mut sender = open_demo("mv-gaussian");
    let columns = make_columns(&sender, 0);
    let dataset = Dataset::with_literal_names(&["weight".into(), "height".into()], &[], columns.clone());
    sender.load(&dataset).unwrap();
    erase_last_point(&mut sender);
    let shared = sender.link(11, Language::Unset, LinkData::Omit);
    assert!(!decode_link_bytes(&shared).windows(6).any(|part| part == b"weight"));

    // Reloading the page writes the link again before the data arrive.
    let mut recipient = open_link(&create_link(&open_link(&shared)));
    let header = ["id", "height", "age", "weight"].map(String::from);
    assert_eq!(recipient.find_linked_columns(&header), Some(vec![3, 1]));
    assert_eq!(recipient.find_linked_columns(&header[..3]), None);
    assert!(recipient.matches_linked_data(&columns));
    assert!(!recipient.matches_linked_data(&[columns[1].clone(), columns[0].clone()]));
    assert_eq!(recipient.load(&dataset), Ok(Some(11)));
    assert_eq!(create_link(&recipient), create_link(&sender));
}

#[test]
fn a_version_1_link_without_data_is_restored_with_its_edits_and_pin() {
    let mut session = open_link(&create_link(&open_link(VERSION_1_WITHOUT_DATA)));
    assert_eq!(session.find_linked_columns(&["score".into()]), None);
    assert!(session.matches_linked_data(&[read_scores()]));
    session.load(&Dataset::with_literal_names(&["score".into()], &[], vec![read_scores()])).unwrap();
    assert_eq!((session.step_count(), session.metadata().pinned), (4, Some(true)));
    assert_eq!(create_link(&session), create_link(&open_link(VERSION_1_WITH_DATA)));
}

#[test]
fn links_can_store_the_parameters_of_every_demo() {
    for demo in bayescope_scene::demo::iter_demos(bayescope_demos::registry::ALL) {
        assert_eq!(bayescope_scene::check_link_compatibility(demo), Ok(()), "{}", demo.id);
    }
}
