// An author's choices for how a frame is shown, applied as a pure function for the page and for images.

import type { Frame, Message, Panel, SceneMetadata } from "../../generated/engine.js";
import { createMessage, isMessageDescriptor } from "../i18n/texts.ts";
import { type Annotation, paintCallout } from "./callouts.ts";
import type { AnnotatedPanel } from "./panel.ts";

export type { Annotation };

export interface ViewOptions {
  heading?: string;
  /** The names of the data's columns. One more names the data panel's y axis. An empty one keeps the default. */
  labels?: string[];
  /** The engine hides `history` and `truth`: see `Session.hide`. */
  hide?: string[];
  annotations?: Annotation[];
  /** The items of the `controls` attribute. With `observe`, a coin's outcomes are named heads and tails. */
  controls?: string[];
}

export type ViewMetadata = Pick<SceneMetadata, "names" | "observations" | "schema" | "source">;

/** Replacements, by the JSON of the message that each replaces. */
type Substitutions = Map<string, Message>;

/** Other binary data have names of their own, such as the colors of an urn's balls. */
export const isCoin = ({ schema, source, observations }: ViewMetadata): boolean =>
  schema?.kind === "binary" && source === "simulated" && ["plain", "outcome.heads"].includes(observations[1]?.key);

/** The name of a coin's outcome 0 or 1. */
export const getCoinSide = (outcome: number): Message => createMessage(outcome ? "ui.coin.heads" : "ui.coin.tails");

function substituteMessage(message: Message, substitutions: Substitutions): Message {
  return (
    substitutions.get(JSON.stringify(message)) ?? {
      key: message.key,
      args: message.args.map((argument) =>
        isMessageDescriptor(argument) ? substituteMessage(argument, substitutions) : argument,
      ),
    }
  );
}

/** A simulated column has generic names for its own axis and for that of its mean. */
function listColumnSubstitutions(labels: string[], { names }: ViewMetadata): [Message, Message][] {
  return names.flatMap((name, index): [Message, Message][] => {
    if (!labels[index]) return [];
    const label = createMessage("plain", labels[index]);
    const meanLabel = createMessage("axis.mean-of", label);
    const substitutions: [Message, Message][] = [
      [name, label],
      [createMessage("axis.mean-of-index", index + 1), meanLabel],
    ];
    if (index === 0) {
      substitutions.push([createMessage("axis.category"), label], [createMessage("axis.mean"), meanLabel]);
    }
    return substitutions;
  });
}

export function applyViewOptions(frame: Frame, view: ViewOptions, metadata: ViewMetadata): Frame {
  const { labels = [], hide = [], annotations = [], controls = [] } = view;
  const coinSides = controls.includes("observe") && isCoin(metadata) ? [0, 1] : [];
  const pairs = [
    ...coinSides.map((outcome) => [createMessage("plain", outcome), getCoinSide(outcome)]),
    ...(coinSides.length > 0 ? [createMessage("axis.category"), ...metadata.names] : []).map((name) => [
      name,
      createMessage("ui.coin.side"),
    ]),
    ...listColumnSubstitutions(labels, metadata),
  ];
  const substitutions: Substitutions = new Map(pairs.map(([from, to]) => [JSON.stringify(from), to]));
  const rename = (message: Message): Message =>
    pairs.length > 0 ? substituteMessage(message, substitutions) : message;

  function applyToPanel(panel: Panel): AnnotatedPanel {
    const [x, y] = [panel.x, panel.y].map((axis) => ({
      ...axis,
      label: rename(axis.label),
      names: axis.names.map(rename),
    }));
    const yLabel = panel.id === "data" && labels[metadata.names.length];
    if (yLabel) y.label = createMessage("plain", yLabel);
    const caption = hide.includes("captions") ? createMessage("") : rename(panel.caption);
    const callouts = annotations.filter((annotation) => annotation.panel === panel.id);
    return {
      ...panel,
      x,
      y,
      title: rename(panel.title),
      caption,
      legend: panel.legend.map((entry) => ({ ...entry, text: rename(entry.text) })),
      paintCallouts(surface, plot, placer, renderOptions) {
        for (const annotation of callouts) paintCallout(surface, annotation, panel, plot, placer, renderOptions);
      },
    };
  }

  return {
    ...frame,
    panels: frame.panels.map(applyToPanel),
    readouts: frame.readouts.map((readout) => ({ ...readout, label: rename(readout.label) })),
  };
}
