//! Points by cluster: a color for each, or a histogram for each cluster.

use bayescope::mixture::Assignment;

use crate::Bins;

/// Colors are summed in three fields of this many bits, with responsibilities in steps of 1/4096.
const FIELD_BITS: u32 = 21;
const FRACTION_BITS: u32 = 12;

/// Some of a mixture's points, with their clusters.
#[derive(Clone, Copy)]
pub struct AssignedPoints<'a> {
    pub assignment: &'a Assignment,
    /// Every column of the chosen points.
    pub columns: &'a [Vec<f64>],
    /// Which rows of the data they are.
    pub rows: &'a [u32],
}

impl AssignedPoints<'_> {
    /// Each point's `0xRRGGBB`: its clusters' colors blended by responsibility, or `unassigned_color` if it is in no cluster.
    pub fn compute_colors(&self, palette: &[u32], unassigned_color: u32) -> Vec<u32> {
        match self.assignment {
            Assignment::Labels(labels) => self
                .rows
                .iter()
                .map(|&row| *palette.get(usize::from(labels[row as usize])).unwrap_or(&unassigned_color))
                .collect(),
            Assignment::Responsibilities(classifier) => {
                let mut sums = vec![0; self.rows.len()];
                classifier.for_each_responsibility(self.columns, &mut |start, cluster, responsibilities| {
                    let color = unpack_channels(palette[cluster]);
                    for (sum, &responsibility) in sums[start..].iter_mut().zip(responsibilities) {
                        *sum += to_fixed_point(responsibility) * color;
                    }
                });
                sums.into_iter().map(pack_channels).collect()
            }
        }
    }

    /// For each of `cluster_count` clusters, the weight that it has in each bin of the first column.
    pub fn compute_histograms(&self, cluster_count: usize, bins: Bins) -> Vec<f64> {
        let mut weights = vec![0.0; cluster_count * bins.count()];
        let mut add = |point: usize, cluster: usize, responsibility: f64| {
            if let Some(bin) = bins.index(self.columns[0][point]).filter(|_| cluster < cluster_count) {
                weights[cluster * bins.count() + bin] += responsibility;
            }
        };
        match self.assignment {
            Assignment::Labels(labels) => {
                for (point, &row) in self.rows.iter().enumerate() {
                    add(point, labels[row as usize].into(), 1.0);
                }
            }
            Assignment::Responsibilities(classifier) => {
                classifier.for_each_responsibility(self.columns, &mut |start, cluster, responsibilities| {
                    for (point, &responsibility) in (start..).zip(responsibilities) {
                        add(point, cluster, responsibility);
                    }
                });
            }
        }
        weights
    }
}

/// Each color a `fraction` of the way from one list to the other.
pub fn interpolate_colors(from: &[u32], to: &[u32], fraction: f64) -> Vec<u32> {
    let (old, new) = ((1 << FRACTION_BITS) - to_fixed_point(fraction), to_fixed_point(fraction));
    from.iter()
        .zip(to)
        .map(|(&from, &to)| pack_channels(old * unpack_channels(from) + new * unpack_channels(to)))
        .collect()
}

/// Adding 2⁵² rounds to an integer in the low bits, without the range checks of a cast.
fn to_fixed_point(fraction: f64) -> u64 {
    (fraction * f64::from(1 << FRACTION_BITS) + (1_u64 << 52) as f64).to_bits() & ((2 << FRACTION_BITS) - 1)
}

fn unpack_channels(color: u32) -> u64 {
    let [_, red, green, blue] = color.to_be_bytes().map(u64::from);
    red << (2 * FIELD_BITS) | green << FIELD_BITS | blue
}

/// Rounded responsibilities may sum to a little over 1.
fn pack_channels(sum: u64) -> u32 {
    let channel = |field: u32| ((sum >> (field * FIELD_BITS + FRACTION_BITS)) as u32 & 0x1ff).min(0xff);
    channel(2) << 16 | channel(1) << 8 | channel(0)
}
