// Puts the names in a session's results into the figure's language.

import type { MessageDescriptor, Texts } from "./texts.ts";

type Names<Name> = Record<"columnNames" | "categoryNames", Name[]> &
  Partial<Record<"groupNames" | "wordNames", Name[]>>;

export type LocalizedResults<Results> = Omit<Results, keyof Names<never>> & Names<string>;

export function localizeResults<Results extends Names<MessageDescriptor>>(
  results: Results,
  texts: Texts,
): LocalizedResults<Results> {
  const localize = (names: MessageDescriptor[]): string[] => names.map((name) => texts.format(name));
  const { columnNames, categoryNames } = results;
  const entries = Object.entries({ columnNames, categoryNames, ...(results as object) });
  return Object.fromEntries(
    entries.map(([key, value]) => [key, key.endsWith("Names") ? localize(value) : value]),
  ) as LocalizedResults<Results>;
}
