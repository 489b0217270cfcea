import assert from "node:assert/strict";
import { test } from "node:test";
import { arrangePanels, selectPanels } from "../../www/src/figure/arrangement.ts";

const createPanels = (main, minor) => [
  ...main.map((id) => ({ id, kind: "main", click: "nothing" })),
  ...minor.map((id) => ({ id, kind: "minor", click: id === "sizes" ? "choose" : "nothing" })),
];
const PANELS = createPanels(["data", "posterior", "ellipses", "predictive"], ["sizes", "prior", "evidence"]);

test("a wide figure shows its main panels, docks those that are controls, and folds the rest", () => {
  assert.deepEqual(arrangePanels(PANELS, { width: 85 }), {
    scene: ["data", "posterior", "ellipses", "predictive"],
    primary: "posterior",
    tabs: [],
    docked: ["sizes", "prior"],
    diagnostics: ["evidence"],
  });
});

test("at any width the data start beside the posterior, and every panel is in reach exactly once", () => {
  for (let width = 20; width < 120; width += 3) {
    const { scene, tabs, docked, diagnostics } = arrangePanels(PANELS, { width });
    assert.deepEqual(scene.slice(0, 2), ["data", "posterior"]);
    const reachable = [...new Set([...scene, ...tabs]), ...docked, ...diagnostics];
    assert.deepEqual(reachable.sort(), PANELS.map(({ id }) => id).sort());
    for (const selectedTab of tabs) {
      const selected = arrangePanels(PANELS, { width, selectedTab }).scene;
      assert.ok(selected.includes(selectedTab) && selected.includes("posterior") && selected.length === scene.length);
    }
  }
});

test("listed panels are all shown, in their order", () => {
  const listedIds = ["evidence", "predictive", "data", "posterior", "data"];
  const panels = selectPanels(PANELS, listedIds);
  assert.deepEqual(arrangePanels(panels, { width: 25, listedIds, isCompact: true }).scene, listedIds.slice(0, 4));
  const { scene, docked } = arrangePanels(panels, { width: 25, listedIds });
  assert.deepEqual([scene, docked], [["predictive", "data", "posterior"], ["evidence"]]);
});
