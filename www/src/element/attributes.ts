// The names of the element's attributes, by what they affect.

/** Attribute values by name, as in HTML. An absent attribute is undefined. */
export type Attributes = Record<string, string | undefined>;

/** They modify the scene of `demo` or `scene`. The authoring chunk parses them. */
export const DECLARATION_ATTRIBUTES = [
  "preset",
  "dataset",
  "data",
  "categories",
  "summary",
  "parameters",
  "exercise",
  "step",
];
/** Of those, a change to one of these modifies the open scene. A change to any other opens the scene again. */
export const LIVE_ATTRIBUTES = ["parameters", "exercise", "step"];
/** View options that need the authoring chunk and the deferred chunk. */
export const DEFERRED_VIEW_ATTRIBUTES = ["labels", "hide", "annotations"];
/** They choose what a figure shows of its scene. No link holds them. */
export const VIEW_ATTRIBUTES = ["panels", "controls", "heading", ...DEFERRED_VIEW_ATTRIBUTES];

/** What `controls` takes, beside `all`, `none` and the keys of parameters. */
export const CONTROL_GROUPS =
  "timeline parameters scenes tools data pin diagnostics equations numbers share present observe question prior summary clear".split(
    " ",
  );

export const readAttributes = ({ attributes }: Element): Attributes =>
  Object.fromEntries([...attributes].map(({ name, value }) => [name, value]));

export const hasAnyAttribute = (attributes: Attributes, names: string[]): boolean =>
  names.some((name) => attributes[name] !== undefined);

/** Items separated by commas or spaces. It is undefined if there are none. */
export const parseList = (text?: string): string[] | undefined => text?.match(/[^\s,]+/g) ?? undefined;
