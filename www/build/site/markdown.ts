// The Markdown of lessons and of the site's strings. docs/lessons.md describes what it adds to CommonMark.

import markdownIt from "markdown-it";
import { compileDisplayMath, compileInlineMath } from "../math.ts";

const markdown = markdownIt();

export const escapeHtml = markdown.utils.escapeHtml;

/** Puts `render`'s HTML in place of what the sticky `pattern` matches. */
function addInlineRule(name: string, pattern: RegExp, render: (...groups: string[]) => string): void {
  markdown.inline.ruler.before("escape", name, (state, silent) => {
    pattern.lastIndex = state.pos;
    const match = pattern.exec(state.src);
    if (!match) return false;
    if (!silent) state.push("html_inline", "", 0).content = render(...match.slice(1));
    state.pos += match[0].length;
    return true;
  });
}

addInlineRule("display", /\$\$([^$]+)\$\$/y, (tex) => `<span class="display">${compileDisplayMath(tex)}</span>`);
// Browsers would break a line between a formula and the punctuation that follows it.
addInlineRule(
  "math",
  /\$([^$]+)\$([,.:;?、。）]?)/y,
  (tex, punctuation) => `<span class="inline">${compileInlineMath(tex)}${punctuation}</span>`,
);
addInlineRule(
  "role",
  /\[([^\]]+)\]\{(truth|data|prior|likelihood|posterior|predictive)\}/y,
  (text, role) => `<span class="term ${role}">${escapeHtml(text)}</span>`,
);

/** The book's equation numbers, as in (3.53, 3.54). */
export const CITATION = /\(\d\.\d+(?:(?:, |–)\d\.\d+)*\)/g;

export const renderBlocks = (source: string): string =>
  markdown.render(source).replace(CITATION, '<span class="cited">$&</span>');

export const renderInline = (source: string): string => markdown.renderInline(source);
