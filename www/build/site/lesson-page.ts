// A demo's page: the question, the lesson's blocks, the workbench, and the page navigation.

import { writeDistFile } from "../files.ts";
import { Evaluator } from "./expressions.ts";
import { type FigureContext, renderFigure, renderWorkbench } from "./figures.ts";
import { drawGraph } from "./graph.ts";
import { findProblems } from "./lesson-checks.ts";
import { type BlockPair, renderParagraphs, renderPhrase } from "./lesson-markdown.ts";
import type { Lesson } from "./lessons.ts";
import { renderInline } from "./markdown.ts";
import { getMessage, renderBilingual, renderMessage } from "./messages.ts";
import { renderPage } from "./page.ts";
import { compileGoals, renderQuestion, renderVerdicts } from "./questions.ts";

export const renderLessonTitle = ({ prose }: Lesson): string =>
  renderBilingual((language) => renderInline(prose[language].question));

function renderHeader(context: FigureContext, lesson: Lesson): string {
  const { demo, definition, prose } = lesson;
  const book = definition.book ? ` <span class="book">§${definition.book}</span>` : "";
  const exercisesLink =
    Object.keys(definition.exercises).length > 0 ? `<a href="#try">${renderMessage("lesson.exercises")}</a>` : "";
  return `<header class="page-header column"><p class="topic">${renderMessage("title", demo)}${book}</p>
<h1>${renderLessonTitle(lesson)}</h1><p class="lede">${renderPhrase(context, (language) => prose[language].lede)}</p>
<p class="section-links">${exercisesLink}<a href="#workbench">${renderMessage("lesson.skip")}</a></p></header>`;
}

function renderBlock(context: FigureContext, block: BlockPair): string {
  const { definition } = context;
  const { kind, argument } = block.en;
  const renderBody = (): string => renderParagraphs(context, (language) => block[language].body);
  switch (kind) {
    case "figure":
      return `<figure>${renderFigure(context, argument)}${block.en.body && `<figcaption>${renderBody()}</figcaption>`}</figure>`;
    case "guess":
      return renderQuestion(context, block, definition.guess ?? {});
    case "exercise": {
      const index = Object.keys(definition.exercises).indexOf(argument);
      const heading = index === 0 ? `<h2 id="try">${renderMessage("lesson.exercises")}</h2>` : "";
      return heading + renderQuestion(context, block, definition.exercises[argument], index + 1);
    }
    case "derivation":
    case "model": {
      const title = renderPhrase(context, (language) => block[language].argument);
      const graph = kind === "model" && definition.graph ? drawGraph(definition.graph) : "";
      return `<details class="derivation"><summary>${title}</summary>${renderBody()}${graph}</details>`;
    }
    default:
      return renderBody();
  }
}

function renderNeighborLink(rel: "prev" | "next", lesson?: Lesson): string {
  const [url, title] = lesson
    ? [`../${lesson.demo}/`, renderLessonTitle(lesson)]
    : ["../#contents", renderMessage("contents")];
  return `<a rel="${rel}" href="${url}"><small>${renderMessage(`lesson.${rel}`)}</small><span>${title}</span></a>`;
}

export function writeLessonPage(lesson: Lesson, previous?: Lesson, next?: Lesson): void {
  const { demo, definition, prose } = lesson;
  const directory = `${demo}/`;
  const context = { demo, definition, directory, evaluator: new Evaluator(demo, definition) };
  const problems = Object.keys(definition.figures).length > 0 ? findProblems(lesson, context.evaluator) : [];
  if (problems.length > 0) throw new Error(problems.join("\n"));

  const goals = compileGoals(context);
  if (goals) writeDistFile(`${directory}goals.js`, goals);
  const blocks = prose.en.blocks.map((en, index) => renderBlock(context, { en, ja: prose.ja.blocks[index] }));
  const html = renderPage({
    directory,
    hasOwnPreview: true,
    firstDemo: demo,
    title: (language) => prose[language].question,
    description: (language) => getMessage("description", language, demo),
    content: `${renderHeader(context, lesson)}
<article class="prose column">${blocks.join("\n")}</article>${renderVerdicts()}${goals ? '<a id="goals" hidden href="goals.js"></a>' : ""}
<section class="workbench"><header class="column"><h2 id="workbench">${renderMessage("lesson.workbench")}</h2><p>${renderMessage("lesson.workbench.about")}</p></header>
<div class="live" tabindex="-1">${renderWorkbench(context)}</div></section>
<nav class="page-navigation">${renderNeighborLink("prev", previous)}${renderNeighborLink("next", next)}</nav>`,
  });
  writeDistFile(`${directory}index.html`, html);
}
