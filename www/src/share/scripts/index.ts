// The scripts chunk: a Python, R or Stan script that computes a figure's numbers from its data and prior.

import { writeExactScript } from "./exact-script.ts";
import { createAbTestTemplate } from "./models/ab-test.ts";
import { createBayesRuleTemplate } from "./models/bayes-rule.ts";
import { createBernoulliTemplate, createCategoricalTemplate, createPoissonTemplate } from "./models/discrete.ts";
import { createGaussianTemplate, createMeanTemplate, createPrecisionTemplate } from "./models/gaussian.ts";
import { createGlmTemplate } from "./models/glm.ts";
import { createGaussianMixtureTemplate, createPoissonMixtureTemplate } from "./models/mixture.ts";
import { createMvGaussianTemplate, createMvMeanTemplate, createMvPrecisionTemplate } from "./models/multivariate.ts";
import { createRegressionTemplate } from "./models/regression.ts";
import { createHierarchicalTemplate, createLogisticTemplate, createNetworkTemplate } from "./models/sampled.ts";
import { PYTHON } from "./python.ts";
import { R } from "./r.ts";
import { createStanData, writeStanProgram } from "./stan.ts";
import type { ScriptInput, Template, TemplateFactory } from "./template.ts";

/** By the `kind` of `results().model` or, where the results have no model, by the demo's id. */
const TEMPLATES: Record<string, TemplateFactory | undefined> = {
  "bayes-rule": createBayesRuleTemplate,
  "ab-test": createAbTestTemplate,
  bernoulli: createBernoulliTemplate,
  categorical: createCategoricalTemplate,
  poisson: createPoissonTemplate,
  "gaussian-mean": createMeanTemplate,
  "gaussian-precision": createPrecisionTemplate,
  gaussian: createGaussianTemplate,
  "mv-gaussian-mean": createMvMeanTemplate,
  "mv-gaussian-precision": createMvPrecisionTemplate,
  "mv-gaussian": createMvGaussianTemplate,
  "linear-regression": createRegressionTemplate,
  hierarchical: createHierarchicalTemplate,
  "logistic-regression": createLogisticTemplate,
  "neural-network": createNetworkTemplate,
  glm: createGlmTemplate,
  "poisson-mixture": createPoissonMixtureTemplate,
  "gaussian-mixture": createGaussianMixtureTemplate,
};

/** A script with more data values than this reads them from a file. */
const MAX_INLINE_VALUES = 5000;
const COMMENT_KEY = /^( *(?:#|\/\/) )@([\w-]+)$/gm;

export type ScriptLanguage = "python" | "r" | "stan";

export interface Script {
  code: string;
  /** What the script reads, if its data are not in `code`: named columns for a CSV file, or an object for a JSON file. */
  dataFile?: { suffix: string } & ({ names: string[]; columns: Float64Array[] } | { object: object });
}

export interface ScriptOptions {
  /** A data file's name, without its suffix. */
  fileStem: string;
  /** Gives an entry of the string tables. */
  formatText(key: string): string;
}

export const createTemplate = (input: ScriptInput): Template | undefined =>
  TEMPLATES[input.model?.kind ?? input.demo]?.(input);

const hasScript = (template: Template | undefined, language: ScriptLanguage): template is Template =>
  Boolean(language === "stan" ? template?.stan : template?.update);

export function listLanguages(input: ScriptInput): ScriptLanguage[] {
  const template = createTemplate(input);
  return (["python", "r", "stan"] as const).filter((language) => hasScript(template, language));
}

/** Returns undefined if the model has no script in `language`. */
export function writeScript(language: ScriptLanguage, input: ScriptInput, options: ScriptOptions): Script | undefined {
  const template = createTemplate(input);
  if (!hasScript(template, language)) return undefined;
  const columns = Object.values(template.data).flat();
  const suffix = language === "stan" ? "-data.json" : "-data.csv";
  const fileName = columns.length * columns[0]?.length > MAX_INLINE_VALUES ? options.fileStem + suffix : undefined;
  const source =
    language === "stan"
      ? writeStanProgram(input, template, fileName)
      : writeExactScript(input, template, language === "python" ? PYTHON : R, fileName);
  const code = source.replace(COMMENT_KEY, (_, prefix, key) => prefix + options.formatText(`script.${key}`));
  if (!fileName) return { code };
  if (language === "stan") return { code, dataFile: { suffix, object: createStanData(template) } };
  const names = Object.entries(template.data).flatMap(([name, value]) =>
    Array.isArray(value) ? value.map((_, index) => `${name}${index + 1}`) : name,
  );
  return { code, dataFile: { suffix, names, columns } };
}
