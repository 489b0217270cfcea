// Assembles a Stan program from a template. The program has none of the user's texts.

import { formatList, isMatrix, transposeColumns } from "./literals.ts";
import { findQuestion, formatCondition } from "./question.ts";
import type { Constant, ScriptInput, Template } from "./template.ts";

const INDENT = "  ";

/** Without a decimal point, a number is a 32-bit integer. */
const formatReal = (value: number): string => (/[.e]/.test(String(value)) ? String(value) : `${value}.0`);
const formatRow = (values: number[]): string => `[${values.map(formatReal).join(", ")}]`;

function writeBlock(name: string, statements: (string | undefined)[]): string {
  const body = statements.filter(Boolean).join("\n");
  return body && `${name} {\n${body.replace(/^/gm, INDENT)}\n}\n`;
}

function declareVariable(type: string, name: string, literal?: string): string {
  return literal ? `${type} ${name} = ${literal};` : `${type} ${name};`;
}

function formatVector(values: number[], isInteger: boolean): string {
  // Stan has no literal for an empty array.
  if (values.length === 0) return isInteger ? "rep_array(0, 0)" : "rep_vector(0, 0)";
  return isInteger
    ? formatList("{", values.map(String), "}", INDENT)
    : formatList("[", values.map(formatReal), "]'", INDENT);
}

const getVectorType = (length: number | string, isInteger: boolean): string =>
  isInteger ? `array[${length}] int` : `vector[${length}]`;

function declareConstant(name: string, value: Constant, isInteger: boolean): string {
  if (typeof value === "number")
    return isInteger ? declareVariable("int", name, String(value)) : declareVariable("real", name, formatReal(value));
  if (!isMatrix(value))
    return declareVariable(getVectorType(value.length, isInteger), name, formatVector(value, isInteger));
  return declareVariable(
    `matrix[${value.length}, ${value.length}]`,
    name,
    formatList("[", value.map(formatRow), "]", INDENT),
  );
}

const countObservations = ({ data }: Template): number => Object.values(data).flat()[0]?.length ?? 0;

function declareData(template: Template, location: "program" | "file"): string[] {
  const count = countObservations(template);
  const isInline = location === "program";
  const declarations = Object.entries(template.data).map(([name, value]) => {
    if (!Array.isArray(value)) {
      const isInteger = template.integers?.includes(name) ?? false;
      return declareVariable(
        getVectorType("N", isInteger),
        name,
        isInline ? formatVector([...value], isInteger) : undefined,
      );
    }
    const rows = isInline ? transposeColumns(value).map((row) => `${formatRow(row)}'`) : [];
    return declareVariable(
      `array[N] vector[${value.length}]`,
      name,
      rows.length > 0 ? formatList("{", rows, "}", INDENT) : undefined,
    );
  });
  return declarations.length > 0
    ? [declareVariable("int", "N", isInline ? String(count) : undefined), ...declarations]
    : [];
}

/** With `fileName`, the program takes its data from the file that `createStanData` gives. */
export function writeStanProgram(input: ScriptInput, template: Template, fileName?: string): string {
  const { stan, constants, integers = [] } = template;
  const data = ["// @data", ...declareData(template, fileName ? "file" : "program")];
  const declarations = Object.entries(constants).map(([name, value]) =>
    declareConstant(name, value, integers.includes(name)),
  );
  const [question, quantity] = findQuestion(input, template) ?? [];
  let answer: string | undefined;
  if (question && quantity) {
    const isIndexed = quantity.args.some((argument) => argument.includes("[i]"));
    const variable = isIndexed ? `${quantity.variable}[${(question.index ?? 0) + 1}]` : quantity.variable;
    answer = `// @answer\nint answer = ${formatCondition(question, variable, formatReal)};`;
  }
  // Not every Stan implementation takes an empty array as a variate.
  const model = countObservations(template) > 0 ? stan?.model : stan?.model.replace(/\nx ~ .*/, "");
  return [
    "// @title\n// @sampling\n",
    writeBlock("data", fileName ? data : []),
    writeBlock("transformed data", [...(fileName ? [] : data), "// @prior", ...declarations]),
    writeBlock("parameters", [stan?.parameters]),
    writeBlock("model", [model]),
    writeBlock("generated quantities", [stan?.generated, answer]),
  ].join("");
}

/** The contents of a JSON data file. */
export function createStanData(template: Template): object {
  const entries = Object.entries(template.data).map(([name, value]) => [
    name,
    Array.isArray(value) ? transposeColumns(value) : value,
  ]);
  return { N: countObservations(template), ...Object.fromEntries(entries) };
}
