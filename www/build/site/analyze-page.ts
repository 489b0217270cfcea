// analyze/: leads from a kind of question, and the shape of its data, to a workbench.

import type { FigureDefinition } from "./lesson-definition.ts";
import type { Lesson } from "./lessons.ts";
import { getMessage, renderMessage } from "./messages.ts";
import { renderPage } from "./page.ts";
import { createSceneLink, withScene } from "./scenes.ts";

/** The demos of each group. `analyze.<demo>` is the question, and `analyze.<demo>.data` what to supply. */
const GROUPS = {
  estimate: ["bernoulli", "categorical", "poisson", "gaussian", "mv-gaussian"],
  compare: ["ab-test", "hierarchical", "bayes-rule"],
  predict: ["linear-regression", "logistic-regression", "glm"],
  structure: ["gaussian-mixture", "poisson-mixture", "hmm", "ppca", "nmf", "lda", "tensor-factorization"],
};
/** Scenes that show a question being answered. Any other demo opens on its first built-in dataset. */
const EXAMPLES: Record<string, FigureDefinition> = {
  bernoulli: { summary: { n: 40, sum: 12 }, parameters: { question: "above", threshold: 0.25 } },
  gaussian: { dataset: "michelson", parameters: { question: "above", threshold: 850 } },
  "linear-regression": {
    dataset: "stopping-distance",
    parameters: { size: 2, question: "interval", "quantity-index": 1 },
  },
};
const STEPS = ["load", "ask", "export"];

function createExampleLink(demo: string): string {
  const [dataset] = withScene(demo, {}, (session) => session.metadata().builtinDatasets);
  return createSceneLink(demo, EXAMPLES[demo] ?? { dataset }).link;
}

const renderTask = (demo: string): string =>
  `<li class="card task"><h3><a href="../${demo}/#${createExampleLink(demo)}">${renderMessage(`analyze.${demo}`)}</a></h3>
<p>${renderMessage(`analyze.${demo}.data`)}</p><p><a href="../${demo}/">${renderMessage("analyze.lesson")}</a></p></li>`;

export function renderAnalyzePage(lessons: Lesson[]): string {
  const groups = Object.entries(GROUPS).map(([group, demos]) => {
    const tasks = demos.filter((demo) => lessons.some((lesson) => lesson.demo === demo)).map(renderTask);
    return tasks.length > 0
      ? `<section class="part"><h2>${renderMessage(`analyze.group.${group}`)}</h2><ul class="cards">${tasks.join("\n")}</ul></section>`
      : "";
  });
  return renderPage({
    directory: "analyze/",
    title: (language) => getMessage("analyze.title", language),
    description: (language) => getMessage("analyze.description", language),
    content: `<header class="page-header"><h1>${renderMessage("analyze.title")}</h1><p class="lede">${renderMessage("analyze.description")}</p></header>
<div class="guide">${groups.join("\n")}
<section class="part"><h2>${renderMessage("analyze.steps")}</h2><ol class="steps">${STEPS.map((step) => `<li>${renderMessage(`analyze.step.${step}`)}</li>`).join("")}</ol></section></div>`,
  });
}
