// Measurements of a lesson's page, for the site's tests and for preview-lesson.mjs.

/** Opens every small figure, and resolves once each is painted or has failed. */
export const openSmallFigures = (page) =>
  page.$$eval(".small-figure", async (figures) => {
    await customElements.whenDefined("bayescope-demo");
    await Promise.allSettled(figures.map((figure) => figure.results()));
    await document.fonts.ready;
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  });

/** The start of the text of each box that scrolls sideways. */
export const findOverflows = (page) =>
  page.$$eval("html, .display, .graph", (boxes) =>
    boxes.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent.slice(0, 60)),
  );

/** A message for each open figure that failed, outgrew its reserved height or has a cramped plot, and for a busy first figure. */
export const findFigureFaults = (page) =>
  page.$$eval(".small-figure", (figures) =>
    figures.flatMap((figure, index) => {
      const { id, shadowRoot, offsetHeight } = figure;
      if (figure.state !== "ready") return `${id} failed: ${shadowRoot.textContent.trim()}`;
      const excess = offsetHeight - Number.parseFloat(getComputedStyle(figure).minHeight);
      const plotHeight = Math.min(...[...shadowRoot.querySelectorAll(".stage")].map((stage) => stage.offsetHeight));
      // A slider and its number box count as one control.
      const controlCount = [...shadowRoot.querySelectorAll("button, select, input:not([type=text])")].filter(
        (control) => control.offsetWidth > 0,
      ).length;
      return [
        excess > 1 && `${id} is ${Math.round(excess)} px taller than reserved: set extraHeight`,
        plotHeight < 125 && `${id} has a plot only ${plotHeight} px tall: set extraHeight`,
        index === 0 && controlCount > 6 && `${id} is the first figure, and has ${controlCount} controls`,
      ].filter(Boolean);
    }),
  );
