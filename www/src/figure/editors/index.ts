// The editors of the question, the prior and a summary. They are part of the deferred chunk.

import type { Editors, FigureContext } from "../context.ts";
import { PriorEditor } from "./prior-editor.ts";
import { QuestionEditor } from "./question-editor.ts";
import { SummaryEditor } from "./summary-editor.ts";

/** `refresh` renders the editors again. */
export const createEditors = (figure: FigureContext, refresh: () => void): Editors => ({
  question: new QuestionEditor(figure, refresh),
  prior: new PriorEditor(figure, refresh),
  summary: new SummaryEditor(figure, refresh),
});
