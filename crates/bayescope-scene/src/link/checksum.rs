//! The CRC-32 of a link's bytes, and of a dataset's values.

use std::hint::black_box;
use std::sync::LazyLock;

use crc::{CRC_32_ISO_HDLC, Crc};

/// Built on first use, since its table would not compress.
static CRC: LazyLock<Crc<u32>> = LazyLock::new(|| Crc::<u32>::new(black_box(&CRC_32_ISO_HDLC)));

pub fn compute_checksum(bytes: &[u8]) -> u32 {
    CRC.checksum(bytes)
}

pub fn compute_fingerprint(columns: &[Vec<f64>]) -> u32 {
    let mut digest = CRC.digest();
    for column in columns {
        digest.update(&(column.len() as u32).to_le_bytes());
        for value in column {
            digest.update(&value.to_le_bytes());
        }
    }
    digest.finalize()
}
