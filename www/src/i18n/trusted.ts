// The Trusted Types policy for the product's own markup and worker script.

const identity = (text: string): string => text;
const RULES = { createHTML: identity, createScriptURL: identity };

declare const trustedTypes: { createPolicy(name: string, rules: typeof RULES): typeof RULES } | undefined;

let policy: typeof RULES | undefined;

/** Nothing that came from a user may pass through it. */
export function getTrustedTypesPolicy(): typeof RULES {
  policy ??= typeof trustedTypes === "undefined" ? RULES : trustedTypes.createPolicy("bayescope", RULES);
  return policy;
}
