// The figure's question, as a condition and as a sum of tail probabilities.

import type { Dialect } from "./dialect.ts";
import type { Quantity, QuestionResult, ScriptInput, Template } from "./template.ts";

const OPERATORS = { above: ">", below: "<", "at-least": ">=", "at-most": "<=" };

/** The question and its quantity, if the figure asks for a probability. */
export function findQuestion({ question }: ScriptInput, template: Template): [QuestionResult, Quantity] | undefined {
  const quantity = template.quantities?.find(({ id }) => id === question?.quantity);
  return question && quantity && question.relation !== "interval" ? [question, quantity] : undefined;
}

/** The condition on `variable`, in the syntax of Stan. */
export function formatCondition(question: QuestionResult, variable: string, format: (x: number) => string): string {
  const { relation, threshold, bounds } = question;
  if (relation === "between") return `${variable} >= ${format(bounds[0])} && ${variable} <= ${format(bounds[1])}`;
  if (relation === "outside") return `${variable} < ${format(bounds[0])} || ${variable} > ${format(bounds[1])}`;
  return `${variable} ${OPERATORS[relation as keyof typeof OPERATORS]} ${format(threshold)}`;
}

/** Each probability comes from the nearer tail, so that a small one keeps its digits. */
export function formatProbability(question: QuestionResult, dialect: Dialect): string {
  const { relation, threshold, bounds, median, coverage } = question;
  // For a count, X < x is X ≤ ⌈x⌉ − 1.
  const toExclusive = (x: number): number => (coverage === undefined ? x : Math.ceil(x) - 1);
  switch (relation) {
    case "above":
      return dialect.upperTail(threshold);
    case "at-least":
      return dialect.upperTail(toExclusive(threshold));
    case "at-most":
      return dialect.lowerTail(threshold);
    case "below":
      return dialect.lowerTail(toExclusive(threshold));
    case "outside":
      return `${dialect.lowerTail(toExclusive(bounds[0]))} + ${dialect.upperTail(bounds[1])}`;
    default:
      return bounds[0] > median
        ? `${dialect.upperTail(toExclusive(bounds[0]))} - ${dialect.upperTail(bounds[1])}`
        : `${dialect.lowerTail(bounds[1])} - ${dialect.lowerTail(toExclusive(bounds[0]))}`;
  }
}
