// Pointing at a colored symbol highlights its marks in the figures, and pointing at a mark highlights its symbols.

import type { ColorRole } from "../../generated/engine.js";

const ROLES: ColorRole[] = ["truth", "data", "prior", "likelihood", "posterior", "predictive"];

export function connectHighlights(): void {
  const highlightSymbols = (role?: ColorRole): void => {
    document.querySelector("main")?.setAttribute("data-highlight", role ?? "");
  };
  document.addEventListener("highlight", (event) => highlightSymbols((event as CustomEvent).detail.ink));

  let hoveredRole: ColorRole | undefined;
  document.addEventListener(
    "pointerover",
    ({ target }) => {
      const symbol = (target as Element).closest(ROLES.map((role) => `.${role}`).join());
      const role = ROLES.find((name) => symbol?.classList.contains(name));
      if (role === hoveredRole) return;
      hoveredRole = role;
      highlightSymbols(role);
      for (const figure of document.querySelectorAll("bayescope-demo:defined"))
        Object.assign(figure, { highlight: role });
    },
    true,
  );
}
