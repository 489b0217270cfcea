// What a model's script template takes and gives.

export type Constant = number | number[] | number[][];

/** An entry of `results().intervals`. */
export interface IntervalResult {
  quantity: string;
  index?: number;
  x?: number;
  mean?: number;
  median: number;
  mass: number;
  kind: "equal-tailed" | "highest-density";
  gap?: [number, number];
  /** Set for a discrete quantity. */
  coverage?: number;
}

export interface QuestionResult extends IntervalResult {
  relation: "interval" | "above" | "below" | "between" | "outside" | "at-least" | "at-most";
  threshold: number;
  bounds: [number, number];
}

/** The demo's id, and the fields of `results()` that scripts are written from. */
export interface ScriptInput {
  demo: string;
  model: { kind: string; [field: string]: unknown };
  data: Float64Array[];
  columnNames: string[];
  categoryNames: string[];
  summary?: Record<string, Constant>;
  intervals?: IntervalResult[];
  question?: QuestionResult;
  [field: string]: unknown;
}

/**
 * Statements in Python and in R. A single string is Python that `toR` can translate. A line `# @key` is replaced by
 * the comment `script.<key>` of the string tables.
 */
export type Code = string | { python: string; r: string };

/** The arguments are (a, b), (shape, rate), (mean, sd), (dof, mean, scale), a precision's (shape, rate), and (r, 1 − p). */
export type Family = "beta" | "gamma" | "gaussian" | "student-t" | "deviation" | "negative-binomial";

export interface Quantity {
  /** Its `quantity` in `results().intervals`. */
  id: string;
  /** Its name in the printed output, and in a Stan program. */
  variable: string;
  /** With `defined`, the one argument is a variable of `update` that holds a distribution with no mean. */
  family: Family | "defined";
  /** Expressions, in which `[i]` is the entry for each of the template's `names`. */
  args: string[];
}

export interface Template {
  /** Vectors, or matrices given by their columns, each with one entry for each observation. */
  data: Record<string, Float64Array | Float64Array[]>;
  /** The prior and the known quantities. */
  constants: Record<string, Constant>;
  /** The variables of `data` and `constants` that Stan must declare as integers. */
  integers?: string[];
  /** Lists of the user's texts. `names` has those that `[i]` runs over. */
  texts?: Record<string, string[]>;
  /** Computes the posterior. A model that has no Python or R script omits it. */
  update?: Code[];
  /** The variables of `update` to print. */
  printed?: string[];
  quantities?: Quantity[];
  /** Further output, after `quantities`. It may call `report`, and `describe` gives a distribution's expression. */
  output?(describe: (family: Family, ...args: string[]) => string): Code[];
  /** The blocks that follow the data. `N` is the number of observations. */
  stan?: { parameters: string; model: string; generated?: string };
}

export type TemplateFactory = (input: ScriptInput) => Template | undefined;

/** The fields of `object`, but its tag, as variables named `<prefix>_<field>`. */
export function prefixFields(prefix: string, object: unknown = {}): Record<string, Constant> {
  const entries = Object.entries(object as object).filter(([field]) => field !== "family" && field !== "factor");
  return Object.fromEntries(entries.map(([field, value]) => [`${prefix}_${field}`, value]));
}

/** The variables `prior_*`, `known_*` and `summary_*` of a conjugate model. */
export function getConjugateConstants({ model, summary }: ScriptInput): Record<string, Constant> {
  const { kind: _kind, prior, ...known } = model;
  return { ...prefixFields("summary", summary), ...prefixFields("prior", prior), ...prefixFields("known", known) };
}
