// Converts between the parameter values of scripts and the engine's numbers.

import type { NamedParameter } from "../../../generated/engine.js";
import { createMessage } from "../../i18n/texts.ts";
import type { ParameterValue, ParameterValues } from "../script-types.ts";
import { createError, findName, isList, isRecord } from "./validation.ts";

/** An option's message key is `<group>.<name>`. */
export const listOptionNames = ({ options }: NamedParameter): string[] =>
  options.map((key) => key.slice(key.indexOf(".") + 1));

function decodeInstance(parameter: NamedParameter, numbers: number[]): ParameterValue {
  switch (parameter.kind) {
    case "number":
      return numbers[0];
    case "toggle":
      return numbers[0] !== 0;
    case "choice":
      return listOptionNames(parameter)[numbers[0]];
    case "text":
      return String.fromCodePoint(...numbers);
    case "vector":
      return numbers;
    case "matrix": {
      const order = Math.sqrt(numbers.length);
      return Array.from({ length: order }, (_, row) => numbers.slice(row * order, (row + 1) * order));
    }
  }
}

export function decodeParameter(parameter: NamedParameter): ParameterValue {
  const instances = parameter.instances.map((numbers) => decodeInstance(parameter, numbers));
  return parameter.isRepeated ? (instances as ParameterValue) : instances[0];
}

export const decodeParameters = (parameters: NamedParameter[]): ParameterValues =>
  Object.fromEntries(parameters.map((parameter) => [parameter.key, decodeParameter(parameter)]));

/** A matrix's key may end in `.inverse`. */
function findParameter(parameters: NamedParameter[], name: string): NamedParameter {
  const parameter = parameters.find(
    ({ key, kind }) => name === key || (kind === "matrix" && name === `${key}.inverse`),
  );
  if (parameter) return parameter;
  throw createError("problem.unknown-parameter", name, parameters.map(({ key }) => key).join(", "));
}

function encodeValue(parameter: NamedParameter, value: unknown): number[] {
  const { key, kind } = parameter;
  if (kind === "choice" && !(parameter.isRepeated && isList(value)))
    return [findName(value, listOptionNames(parameter), key)];
  if (kind === "toggle") return [findName(String(value), ["false", "true"], key)];
  if (kind === "text") return Array.from(String(value), (character) => character.codePointAt(0) as number);
  if (typeof value === "number") return [value];
  if (isList(value)) return [...value].flatMap((item) => encodeValue(parameter, item));
  throw createError("problem.parameter", key, createMessage("problem.expected-numbers"));
}

/** The arguments of `Session.setParameters`, which checks the numbers. */
export function encodeParameters(values: unknown, parameters: NamedParameter[]): [string[], Float64Array[]] {
  if (!isRecord(values)) throw createError("problem.expected-parameters");
  const keys = Object.keys(values);
  return [keys, keys.map((key) => Float64Array.from(encodeValue(findParameter(parameters, key), values[key])))];
}
