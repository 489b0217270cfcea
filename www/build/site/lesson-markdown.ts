// Renders a lesson's Markdown, with its computed values and its scene links.

import type { Language } from "../../src/i18n/texts.ts";
import { compileScene, type FigureContext, formatAttributes } from "./figures.ts";
import type { Block } from "./lesson-prose.ts";
import { renderBlocks, renderInline } from "./markdown.ts";
import { renderBilingual } from "./messages.ts";

/** One block in both languages. */
export type BlockPair = Record<Language, Block>;

const linkScenes = (context: FigureContext, html: string): string =>
  html.replace(/<a href="scene:(.*?)"/g, (_, name) => {
    const { url, change } = compileScene(context, name);
    return `<a${formatAttributes({ href: url, "data-scene": JSON.stringify(change) })}`;
  });

export const renderParagraphs = (context: FigureContext, getSource: (language: Language) => string): string =>
  renderBilingual(
    (language) => linkScenes(context, renderBlocks(context.evaluator.interpolate(getSource(language)))),
    "div",
  );

export const renderPhrase = (context: FigureContext, getSource: (language: Language) => string): string =>
  renderBilingual((language) => linkScenes(context, renderInline(context.evaluator.interpolate(getSource(language)))));
