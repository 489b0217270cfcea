// The gzipped bytes that an embed may download for its first frame.

/** The link codes below this belong to the introductory demos, which must be the lightest. */
const FIRST_ADVANCED_LINK_CODE = 14;

export interface Budget {
  /** For the demo's default scene. */
  defaultScene: number;
  /** For a link, or for a scene that attributes declare. */
  anyScene: number;
}

export const getBudget = ({ code }: { code: number }): Budget =>
  code < FIRST_ADVANCED_LINK_CODE
    ? { defaultScene: 150_000, anyScene: 180_000 }
    : { defaultScene: 200_000, anyScene: 200_000 };
