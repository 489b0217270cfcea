// Assembles a Python or R script from a template: data, prior, posterior, intervals, and the question's answer.

import type { Dialect } from "./dialect.ts";
import { findQuestion, formatCondition, formatProbability } from "./question.ts";
import type { Family, Quantity, ScriptInput, Template } from "./template.ts";

const DEFAULT_MASS = 0.95;

const describeQuantity = (family: Quantity["family"], args: string[], dialect: Dialect): string =>
  family === "defined" ? args[0] : dialect.describe(family, args);

/** With `fileName`, the script reads its data from that CSV file, which has the columns of `template.data` in order. */
export function writeExactScript(input: ScriptInput, template: Template, dialect: Dialect, fileName?: string): string {
  const { intervals = [] } = input;
  const { constants, texts = {}, update = [], printed = [], quantities = [] } = template;
  const describe = (family: Family, ...args: string[]): string => dialect.describe(family, args);
  const reports = [
    ...quantities.map(({ variable, family, args }) =>
      dialect.callReport(variable, describeQuantity(family, args, dialect)),
    ),
    ...(template.output?.(describe) ?? []).map(dialect.translate),
  ];
  const reportDefinition = dialect.defineReport({
    mass: intervals[0]?.mass ?? DEFAULT_MASS,
    isHighestDensity: intervals.some(({ kind }) => kind === "highest-density"),
    printsMean:
      intervals.every(({ mean }) => mean !== undefined) && quantities.every(({ family }) => family !== "defined"),
    hasDiscreteQuantity: intervals.some(({ coverage }) => coverage !== undefined),
    hasGap: intervals.some(({ gap }) => gap),
  });
  const computation = [
    ["# @posterior", ...update.map(dialect.translate), ...printed.map((name) => dialect.print(name, name))],
    reports.some((report) => report.includes("report(")) ? [reportDefinition] : [],
    reports,
    writeAnswer(input, template, dialect),
  ];
  const declarations = Object.entries(constants).map(([name, value]) => dialect.declareConstant(name, value));
  const isSummary = (declaration: string): boolean => declaration.startsWith("summary_");
  const sections = [
    ["# @title", dialect.writePreamble(computation.flat().join("\n"))],
    [
      "# @data",
      ...Object.entries(texts).map(([name, values]) => dialect.declareTexts(name, values)),
      ...declarations.filter(isSummary),
      ...writeData(template, dialect, fileName),
    ],
    ["# @prior", ...declarations.filter((declaration) => !isSummary(declaration))],
    ...computation,
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}

function writeData({ data }: Template, dialect: Dialect, fileName?: string): string[] {
  const entries = Object.entries(data);
  if (!fileName) return entries.map(([name, value]) => dialect.declareData(name, value));
  const lines = [dialect.readTable(fileName)];
  let start = 0;
  for (const [name, value] of entries) {
    const count = Array.isArray(value) ? value.length : undefined;
    lines.push(dialect.selectColumns(name, start, count));
    start += count ?? 1;
  }
  return lines;
}

function writeAnswer(input: ScriptInput, template: Template, dialect: Dialect): string[] {
  const [question, quantity] = findQuestion(input, template) ?? [];
  if (!question || !quantity) return [];
  const index = question.index ?? 0;
  const args = quantity.args.map((argument) => argument.replaceAll("[i]", `[${index + dialect.firstIndex}]`));
  const isIndexed = quantity.args.some((argument) => argument.includes("[i]"));
  const name = isIndexed ? `${quantity.variable}[${template.texts?.names[index]}]` : quantity.variable;
  return [
    "# @question",
    `${dialect.translate("quantity = ")}${describeQuantity(quantity.family, args, dialect)}`,
    dialect.print(`P(${formatCondition(question, name, String)})`, formatProbability(question, dialect)),
  ];
}
