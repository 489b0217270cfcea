// Splits a lesson's Markdown into blocks. A line that starts with `:::` ends one block and starts the next.

const BLOCK_KINDS = ["figure", "guess", "exercise", "hint", "answer", "derivation", "model"] as const;

export interface Block {
  kind: (typeof BLOCK_KINDS)[number] | "text";
  /** What follows the kind: the name of a figure or an exercise, or the title of a folded block. */
  argument: string;
  body: string;
  /** The blocks of these kinds that follow a guess or an exercise. */
  hint?: string;
  answer?: string;
}

export interface Prose {
  question: string;
  lede: string;
  blocks: Block[];
}

const DISPLAY = /\$\$[^$]+\$\$/g;
const CHOICE = /^- \( \) (.+)$/gm;

export const isQuestion = ({ kind }: Block): boolean => kind === "guess" || kind === "exercise";

export const listChoices = ({ body }: Block): string[] => [...body.matchAll(CHOICE)].map(([, choice]) => choice);

export const removeChoices = ({ body }: Block): string => body.replace(CHOICE, "");

/** Replaces each `$$same$$` of the Japanese text with the English text's display of the same index, and keeps other displays. */
export function copyDisplays(english: string, japanese: string): string {
  const displays = english.match(DISPLAY) ?? [];
  const count = japanese.match(DISPLAY)?.length ?? 0;
  if (count !== displays.length) throw new Error(`lesson.ja.md needs ${displays.length} displays, but has ${count}`);
  let index = 0;
  return japanese.replace(DISPLAY, (display) => {
    const englishDisplay = displays[index++];
    return display === "$$same$$" ? englishDisplay : display;
  });
}

function parseBlock(source: string): Block {
  const [header, ...lines] = source.split("\n");
  const [word, ...words] = header.trim().split(" ");
  const kind = word ? BLOCK_KINDS.find((candidate) => candidate === word) : "text";
  if (!kind) throw new Error(`":::${header}" must name one of ${BLOCK_KINDS.join(", ")}, or nothing`);
  return { kind, argument: words.join(" "), body: lines.join("\n").trim() };
}

export function parseProse(source: string): Prose {
  const [header, question, lede] = /^\s*# (.+)\n+([^#:\n].*)/.exec(source) ?? [];
  if (!header) throw new Error("A lesson must start with a `# question` and a paragraph");
  const blocks: Block[] = [];
  for (const block of `\n${source.slice(header.length)}`.split(/^:::/m).map(parseBlock)) {
    const previous = blocks.at(-1);
    if (block.kind === "hint" || block.kind === "answer") {
      if (!previous || !isQuestion(previous)) throw new Error(`"::: ${block.kind}" must follow a guess or an exercise`);
      previous[block.kind] = block.body;
    } else if (block.kind !== "text" || block.body) blocks.push(block);
  }
  return { question, lede, blocks };
}

/** Every piece of Markdown in `prose`. */
export const listTexts = ({ question, lede, blocks }: Prose): string[] => [
  question,
  lede,
  ...blocks.flatMap(({ argument, body, hint = "", answer = "" }) => [argument, body, hint, answer]),
];
