// Reads each demo's lesson from www/content/<demo>/.

import { existsSync, readFileSync } from "node:fs";
import type { Language } from "../../src/i18n/texts.ts";
import { demos } from "../engines.js";
import { isQuickBuild } from "../options.ts";
import { EMPTY_DEFINITION, type LessonDefinition, readDefinition } from "./lesson-definition.ts";
import { copyDisplays, type Prose, parseProse } from "./lesson-prose.ts";
import { getMessage } from "./messages.ts";
import { describeError } from "./scenes.ts";

export interface Lesson {
  demo: string;
  definition: LessonDefinition;
  prose: Record<Language, Prose>;
}

/** The demos named by `--lessons=a,b`. The pages of all others then have the workbench alone. */
const selectedDemos = process.argv.find((argument) => argument.startsWith("--lessons="))?.split(/[=,]/);

export const isSelected = (demo: string): boolean => selectedDemos?.includes(demo) ?? true;

/**
 * Calls `action` with the lesson that `read` returns. An error names the lesson's directory and fails the build. In a
 * quick build of all lessons it is only printed, and the demo is treated as if it had no lesson.
 */
export function withLesson<T>(demo: string, read: () => Lesson, action: (lesson: Lesson) => T): T {
  try {
    return action(read());
  } catch (error) {
    const message = `www/content/${demo}: ${describeError(error)}`;
    if (!isQuickBuild || selectedDemos) throw new Error(message);
    console.warn(message);
    return action(createEmptyLesson(demo));
  }
}

/** A demo without a lesson still has a page and an entry in the contents. */
function createEmptyLesson(demo: string): Lesson {
  const createProse = (language: Language): Prose => ({
    question: getMessage("title", language, demo),
    lede: getMessage("description", language, demo),
    blocks: [],
  });
  return { demo, definition: EMPTY_DEFINITION, prose: { en: createProse("en"), ja: createProse("ja") } };
}

function readLesson(demo: string): Lesson {
  const getPath = (extension: string): string => `www/content/${demo}/lesson.${extension}`;
  if (!isSelected(demo) || !existsSync(getPath("en.md"))) return createEmptyLesson(demo);
  const english = readFileSync(getPath("en.md"), "utf8");
  const japanese = copyDisplays(english, readFileSync(getPath("ja.md"), "utf8"));
  return {
    demo,
    definition: readDefinition(getPath("yaml")),
    prose: { en: parseProse(english), ja: parseProse(japanese) },
  };
}

/** By week, and then by `order`. A lesson with no week comes last. */
function sortByCourse(lessons: Lesson[]): Lesson[] {
  const getRank = ({ definition: { week = 99, order = 0 } }: Lesson): number => 100 * week + order;
  return lessons.toSorted((a, b) => getRank(a) - getRank(b));
}

/** One for each demo, in the course's order. */
export const readLessons = (): Lesson[] =>
  sortByCourse(
    demos.map(({ id }) =>
      withLesson(
        id,
        () => readLesson(id),
        (lesson) => lesson,
      ),
    ),
  );
