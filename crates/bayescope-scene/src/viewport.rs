//! The panel sizes, pixel ratio, theme colors and view options that a frame is rendered for.

#[derive(Clone)]
pub struct Viewport {
    panels: Vec<(String, [f64; 2])>,
    pub(crate) pixel_ratio: f64,
    colors: Vec<u32>,
    /// Whether to omit the earlier posteriors behind the current one.
    pub hides_history: bool,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { panels: Vec::new(), pixel_ratio: 1.0, colors: Vec::new(), hides_history: false }
    }
}

impl Viewport {
    /// Sets the width and height of each visible panel's plot area. Other panels are drawn without their points.
    pub fn resize(&mut self, panels: Vec<String>, sizes: &[f64], pixel_ratio: f64) {
        let clamp_length = |pixels: f64| if pixels >= 20.0 { pixels.min(4096.0) } else { 20.0 };
        self.panels =
            panels.into_iter().zip(sizes.as_chunks::<2>().0).map(|(id, size)| (id, size.map(clamp_length))).collect();
        self.pixel_ratio = if pixel_ratio >= 1.0 { pixel_ratio.min(2.0) } else { 1.0 };
    }

    /// Sets the colors, as `0xRRGGBB`, for the data and then for each cluster.
    pub fn set_colors(&mut self, colors: &[u32]) {
        self.colors = colors.to_vec();
    }

    pub(crate) fn panel_size(&self, panel: &str) -> Option<[f64; 2]> {
        self.panels.iter().find(|(id, _)| id == panel).map(|&(_, size)| size)
    }

    /// Until sizes are given, every panel is visible.
    pub fn is_panel_visible(&self, panel: &str) -> bool {
        self.panels.is_empty() || self.panel_size(panel).is_some()
    }

    /// The color of `cluster`, or of the data for `None`.
    pub fn color(&self, cluster: Option<usize>) -> u32 {
        const GRAY: u32 = 0x0080_8080;
        self.colors.get(cluster.map_or(0, |cluster| cluster + 1)).copied().unwrap_or(GRAY)
    }
}
