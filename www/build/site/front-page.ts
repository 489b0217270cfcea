// The front page: one figure, the three routes, the contents in two orders, and the credits.

import { readStrings } from "../texts.ts";
import { findPart } from "./course.ts";
import { Evaluator } from "./expressions.ts";
import { renderFigure } from "./figures.ts";
import { renderThumbnail } from "./images.ts";
import { EMPTY_DEFINITION, type FigureDefinition } from "./lesson-definition.ts";
import { renderLessonTitle } from "./lesson-page.ts";
import type { Lesson } from "./lessons.ts";
import { getMessage, renderMessage } from "./messages.ts";
import { renderPage } from "./page.ts";
import { withScene } from "./scenes.ts";

export const FRONT_DEMO = "mv-gaussian-mean";

/** At this step a new point moves the contours visibly, and the points still to come hold the axes in place. */
const FRONT_FIGURE: FigureDefinition = {
  parameters: { n: 2000, overlay: true, guides: false, hold: true },
  step: 5,
  extraHeight: 30,
  controls: "timeline",
  panels: "predictive",
  hide: "captions,notes,history,truth",
};

function renderHero(lessons: Lesson[]): string {
  const definition = { ...EMPTY_DEFINITION, figures: { front: FRONT_FIGURE } };
  const context = { demo: FRONT_DEMO, definition, directory: "", evaluator: new Evaluator(FRONT_DEMO, definition) };
  const routes = Object.entries({ learn: `${lessons[0].demo}/`, analyze: "analyze/", embed: "gallery/" }).map(
    ([name, url]) =>
      `<li><a href="${url}"><strong>${renderMessage(`route.${name}`)}</strong> <span>${renderMessage(`route.${name}.about`)}</span></a></li>`,
  );
  return `<div class="hero"><header><h1>${renderMessage("front.title")}</h1><p class="lede">${renderMessage("front.description")}</p></header>
<ul class="routes">${routes.join("")}</ul>
<figure>${renderFigure(context, "front")}<figcaption>${renderMessage("front.caption")} <a href="${FRONT_DEMO}/">${renderMessage("front.this")}</a></figcaption></figure></div>`;
}

const renderCard = (lesson: Lesson): string =>
  `<li class="card">${renderThumbnail(lesson.demo, lesson.definition.cover)}
<h4><a href="${lesson.demo}/">${renderLessonTitle(lesson)}</a></h4><p>${renderMessage("title", lesson.demo)}</p></li>`;

/** `lessons` are in the course's order. */
function renderContents(lessons: Lesson[]): string {
  const getPart = ({ definition }: Lesson): string => findPart(definition.week);
  const parts = [...new Set(lessons.map(getPart))].map((part) => {
    const cards = lessons.filter((lesson) => getPart(lesson) === part).map(renderCard);
    return `<section class="part"><header><h3>${renderMessage(`part.${part}`)}</h3><p>${renderMessage(`part.${part}.about`)}</p></header>
<ol class="cards">${cards.join("\n")}</ol></section>`;
  });
  return `<section id="contents"><h2>${renderMessage("contents")}</h2>${parts.join("\n")}</section>`;
}

function renderBookIndex(lessons: Lesson[]): string {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const entries = lessons
    .flatMap(({ demo, definition: { book } }) => (book ? { demo, book } : []))
    .sort((a, b) => compare(a.book, b.book))
    .map(
      ({ demo, book }) =>
        `<li><span class="book">${book}</span> <a href="${demo}/">${renderMessage("title", demo)}</a></li>`,
    );
  return `<section id="book-index"><h2>${renderMessage("book-index")}</h2><p>${renderMessage("book-index.about")}</p><ul>${entries.join("")}</ul></section>`;
}

/** Every built-in dataset of every demo, less those whose credit repeats an earlier one. */
function renderDataCredits(lessons: Lesson[]): string {
  const credits = new Map<string, string>();
  for (const { demo } of lessons) {
    const ownStrings = readStrings(demo, "en");
    for (const dataset of withScene(demo, {}, (session) => session.metadata().builtinDatasets)) {
      const key = `sample.${dataset}`;
      const table = key in ownStrings ? demo : "common";
      credits.set(
        getMessage(`${key}.credit`, "en", table),
        `<dt>${renderMessage(key, table)}</dt><dd>${renderMessage(`${key}.credit`, table)}</dd>`,
      );
    }
  }
  return `<dl>${[...credits.values()].join("")}</dl>`;
}

export function renderFrontPage(lessons: Lesson[]): string {
  return renderPage({
    directory: "",
    firstDemo: FRONT_DEMO,
    title: (language) => getMessage("front.title", language),
    description: (language) => getMessage("front.description", language),
    content: `${renderHero(lessons)}
${renderContents(lessons)}
${renderBookIndex(lessons)}
<section id="credits"><h2>${renderMessage("credits")}</h2>
<div><h3>${renderMessage("credits.sources")}</h3><p>${renderMessage("credits.book")}</p><p>${renderMessage("credits.independent")}</p>
<h3>${renderMessage("credits.reuse")}</h3><p>${renderMessage("credits.licence")}</p></div>
<div><h3>${renderMessage("credits.data")}</h3>${renderDataCredits(lessons)}</div></section>`,
  });
}
