// The structure of the course. The strings `part.<id>` and `week.<number>` name its parts and weeks.

export const WEEK_COUNT = 13;

const PARTS = [
  { id: "first-steps", lastWeek: 3 },
  { id: "measurements", lastWeek: 6 },
  { id: "computation", lastWeek: 9 },
  { id: "hidden-structure", lastWeek: WEEK_COUNT },
];

/** The id of the part that contains `week`, or `more` for a demo that is in no week. */
export const findPart = (week = Infinity): string => PARTS.find(({ lastWeek }) => week <= lastWeek)?.id ?? "more";
