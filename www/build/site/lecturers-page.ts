// lecturers/: the course week by week, with each lesson's exercises, workbench and figures to embed.

import { WEEK_COUNT } from "./course.ts";
import { listControls } from "./figure-size.ts";
import { formatAttributes } from "./figures.ts";
import { renderLessonTitle } from "./lesson-page.ts";
import type { Lesson } from "./lessons.ts";
import { getMessage, renderMessage } from "./messages.ts";
import { renderPage } from "./page.ts";
import { createSceneLink } from "./scenes.ts";

const TIPS = ["present", "embed", "homework", "offline"];

/** The page that an iframe shows, for each figure of the lesson in turn. */
function renderEmbedLinks({ demo, definition }: Lesson): string {
  const links = Object.values(definition.figures).map((figure, index) => {
    const query = new URLSearchParams({ panels: figure.panels ?? "", controls: listControls(figure).join() });
    if (figure.hide) query.set("hide", figure.hide);
    return `<a${formatAttributes({ href: `../embed/?${query}#${createSceneLink(demo, figure).link}` })}><span class="visually-hidden">${renderMessage("lecturers.figure")} </span>${index + 1}</a>`;
  });
  return links.length > 0 ? `<span class="embeds">${renderMessage("lecturers.embeds")} ${links.join("")}</span>` : "";
}

function renderLesson(lesson: Lesson): string {
  const { demo, definition } = lesson;
  const book = definition.book ? ` <span class="book">§${definition.book}</span>` : "";
  const exercises =
    Object.keys(definition.exercises).length > 0
      ? `<a href="../${demo}/#try">${renderMessage("lesson.exercises")}</a>`
      : "";
  return `<li><h3><a href="../${demo}/">${renderLessonTitle(lesson)}</a></h3><p>${renderMessage("title", demo)}${book}</p>
<p class="resources">${exercises}<a href="../${demo}/#workbench">${renderMessage("lesson.workbench")}</a>${renderEmbedLinks(lesson)}</p></li>`;
}

export function renderLecturersPage(lessons: Lesson[]): string {
  const weeks = Array.from({ length: WEEK_COUNT }, (_, index) => {
    const week = index + 1;
    const items = lessons.filter(({ definition }) => definition.week === week).map(renderLesson);
    return `<section class="part week" id="week-${week}"><header><h2><span class="book">${week}</span> ${renderMessage(`week.${week}`)}</h2><p>${renderMessage(`week.${week}.about`)}</p></header>
<ul>${items.join("\n")}</ul></section>`;
  });
  return renderPage({
    directory: "lecturers/",
    title: (language) => getMessage("lecturers.title", language),
    description: (language) => getMessage("lecturers.description", language),
    content: `<header class="page-header"><h1>${renderMessage("lecturers.title")}</h1><p class="lede">${renderMessage("lecturers.description")}</p></header>
<div class="guide"><ul class="steps tips">${TIPS.map((tip) => `<li>${renderMessage(`lecturers.tip.${tip}`)}</li>`).join("")}</ul>
${weeks.join("\n")}</div>`,
  });
}
